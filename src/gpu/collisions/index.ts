// All that the GPU needs for collisions, which the first scene with any loads.
import { addShaderFiles } from '../shaders/loader.ts';

export { loadCollisionKernels } from './kernels.ts';
export { CollisionSolver } from './solver.ts';

addShaderFiles(
  import.meta.glob<string>('../../../shaders/collisions/*.wgsl', {
    eager: true,
    query: '?raw',
    import: 'default',
  }),
);
