import type { Scene } from '../scene/schema.ts';
import type { EnsembleRunner } from './ensemble.ts';
import type { Simulation } from './simulation.ts';

export interface SimulationOptions {
  /** Splits the storage sooner than the device's limits would. The results stay the same. */
  maxPartitionSize?: number;
}

export interface Backend {
  readonly kind: 'gpu' | 'cpu';
  /** The name of the hardware or software that computes. */
  readonly adapter: string;
  /** True if a real GPU computes. */
  readonly hardware: boolean;
  create(scene: Scene, options?: SimulationOptions): Promise<Simulation>;
  /** The ensemble runner is loaded on demand, since the page's first frame needs none of it. */
  ensembleRunner(): Promise<EnsembleRunner>;
}

/** Creates a simulation for the duration of `use`. */
export async function withSimulation<Result>(
  backend: Backend,
  scene: Scene,
  use: (simulation: Simulation) => Promise<Result>,
  options?: SimulationOptions,
): Promise<Result> {
  const simulation = await backend.create(scene, options);
  try {
    return await use(simulation);
  } finally {
    simulation.dispose();
  }
}
