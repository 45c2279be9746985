import { bodySize, particleCount } from '../scene/bodies/index.ts';
import { InputError } from '../scene/errors.ts';
import type { Scene } from '../scene/schema.ts';
import { pieces, type Backend, type SimulationOptions } from '../simulation/simulation.ts';
import type { GpuContext } from './context.ts';
import { loadKernels } from './kernels.ts';
import { bytesPerParticle, particlesPerBinding, type PartitionPlan } from './partition.ts';
import { GpuSimulation } from './simulation.ts';
import { tuningFor, withColliders, type Tuning } from './tuning.ts';

function planPartitions({ bodies }: Scene, tuning: Tuning, maxSize: number): PartitionPlan[] {
  let firstId = 0;
  return bodies.flatMap((body, bodyIndex) => {
    const range = { firstId, count: bodySize(body) };
    firstId += range.count;
    const size = Math.min(maxSize, particlesPerBinding(body, tuning.maxBindingBytes));
    return [...pieces(range, size)].map((piece) => ({
      ...piece,
      bodyIndex,
      firstIndex: piece.firstId - range.firstId,
    }));
  });
}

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
    const tuning = withColliders(this.tuning, scene.colliders);
    const count = particleCount(scene.bodies);
    const bytes = scene.bodies.reduce((sum, body) => sum + bodySize(body) * bytesPerParticle(body), 0);
    if (bytes > tuning.maxTotalBytes) {
      const fitting = Math.floor((count * tuning.maxTotalBytes) / bytes);
      throw new InputError(`count: found ${count}; allowed on ${this.adapter}: at most ${fitting}`);
    }
    const plans = await Promise.all(
      planPartitions(scene, tuning, maxPartitionSize).map(async (plan) => ({
        ...plan,
        kernels: await loadKernels(gpu, tuning, scene, scene.bodies[plan.bodyIndex]!),
      })),
    );

    let simulation: GpuSimulation | undefined;
    try {
      const made = await gpu.allocating(
        `${count} particles`,
        () => (simulation = new GpuSimulation(gpu, tuning, scene, plans)),
      );
      made.reset();
      return made;
    } catch (error) {
      simulation?.dispose();
      throw error;
    }
  }
}
