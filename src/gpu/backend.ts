import type { Scene } from '../scene/schema.ts';
import type { Flyer } from '../simulation/flights.ts';
import type { Backend, SimulationOptions } from '../simulation/simulation.ts';
import { NoRoomError, type GpuContext } from './context.ts';
import { loadKernels } from './kernels.ts';
import { planPartitions } from './plan.ts';
import { requireRoom, sceneBytes, usableBytes } from './room.ts';
import { GpuSimulation } from './simulation.ts';
import { tuningFor, forScene, type Tuning } from './tuning.ts';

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
    const tuning = forScene(this.tuning, scene);
    requireRoom(scene, tuning.maxTotalBytes, this.adapter);
    const plans = await Promise.all(
      planPartitions(scene, tuning, maxPartitionSize).map(async (plan) => ({
        ...plan,
        kernels: await loadKernels(gpu, tuning, scene, scene.bodies[plan.bodyIndex]!, plan.wiring),
      })),
    );

    try {
      return await GpuSimulation.start(gpu, tuning, scene, plans);
    } catch (error) {
      if (!(error instanceof NoRoomError)) throw error;
      // What the attempt took is free again only once the queue has let go of it.
      await gpu.idle();
      requireRoom(scene, await usableBytes(gpu, sceneBytes(scene)), this.adapter);
      throw error;
    }
  }

  async flyer(): Promise<Flyer> {
    const { GpuFlyer } = await import('./flyer.ts');
    return new GpuFlyer(this.gpu, this.tuning);
  }
}
