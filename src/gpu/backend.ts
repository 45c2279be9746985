import type { Scene } from '../scene/schema.ts';
import type { Backend, SimulationOptions } from '../simulation/backend.ts';
import type { EnsembleRunner } from '../simulation/ensemble.ts';
import { OutOfMemoryError, type GpuContext } from './device/context.ts';
import { tuningFor, tuningForScene, type Tuning } from './device/tuning.ts';
import { requireMemory, sceneBytes, usableBytes } from './particles/memory.ts';
import { planPartitions } from './particles/plan.ts';
import { loadKernels } from './shaders/kernels.ts';
import { GpuSimulation } from './simulation.ts';

export class GpuBackend implements Backend {
  readonly kind = 'gpu';
  readonly adapter: string;
  readonly hardware: boolean;
  readonly gpu: GpuContext;
  private readonly tuning: Tuning;

  constructor(gpu: GpuContext, tuning: Partial<Tuning> = {}) {
    this.gpu = gpu;
    this.adapter = gpu.adapter;
    this.hardware = gpu.hardware;
    this.tuning = { ...tuningFor(gpu), ...tuning };
  }

  async create(
    scene: Scene,
    { maxPartitionSize = Infinity }: SimulationOptions = {},
  ): Promise<GpuSimulation> {
    const { gpu } = this;
    const tuning = tuningForScene(this.tuning, scene);
    requireMemory(scene, tuning.maxTotalBytes, this.adapter);
    const plans = await Promise.all(
      planPartitions(scene, tuning, maxPartitionSize).map(async (plan) => ({
        ...plan,
        kernels: await loadKernels(gpu, tuning, scene, scene.bodies[plan.bodyIndex]!, plan.wiring),
      })),
    );

    try {
      return await GpuSimulation.start(gpu, tuning, scene, plans);
    } catch (error) {
      if (!(error instanceof OutOfMemoryError)) throw error;
      // What the attempt took is free again only once the queue has let go of it.
      await gpu.idle();
      requireMemory(scene, await usableBytes(gpu, sceneBytes(scene)), this.adapter);
      throw error;
    }
  }

  async ensembleRunner(): Promise<EnsembleRunner> {
    const { GpuEnsembleRunner } = await import('./ensemble/runner.ts');
    return new GpuEnsembleRunner(this.gpu, this.tuning);
  }
}
