// All that the GPU needs for links, which the first scene with any loads.
import './shader-files.ts';

export { linkMethodOf } from './methods.ts';
export { ConstraintSolver } from './solver.ts';
