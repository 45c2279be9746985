export { aim, map, solve, sweep, validate } from './library/laboratory.ts';
export { readMesh } from './library/meshes.ts';
export { builtInScene, builtInSceneNames, parseScene } from './library/scenes.ts';
export { createSimulation, resume, writeCheckpoint } from './library/simulations.ts';
export { readTable, writeTable } from './library/tables.ts';
export { createView } from './library/views.ts';

export type {
  AimProblem,
  AimSolution,
  FateMap,
  MapAxis,
  MapOptions,
  Solution,
  SweepOptions,
  SweepRow,
  Target,
  TaskOptions,
  ValidationReport,
} from './library/laboratory-types.ts';
export type {
  Accuracy,
  Camera,
  Options,
  Particles,
  ParticleStates,
  PositionBuffer,
  Simulation,
  View,
  ViewOptions,
  Warning,
} from './library/types.ts';
export type { Scene, SceneInput } from './scene/schema.ts';
