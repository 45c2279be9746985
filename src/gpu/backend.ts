import { isLinked, topologyOf, type Body } from '../scene/bodies/index.ts';
import { collides, hasCollisions } from '../scene/collisions.ts';
import type { Scene } from '../scene/schema.ts';
import type { Backend, SimulationOptions } from '../simulation/backend.ts';
import type { EnsembleRunner } from '../simulation/ensemble.ts';
import type * as Links from './constraints/links.ts';
import { OutOfMemoryError, type GpuContext } from './device/context.ts';
import { stepRateOf } from './device/speed.ts';
import { tuningFor, tuningForRate, tuningForScene, type Tuning } from './device/tuning.ts';
import { requireMemory, sceneBytes, usableBytes } from './particles/memory.ts';
import { planPartitions } from './particles/plan.ts';
import { loadKernels, type KernelName, type KernelSet } from './shaders/kernels.ts';
import { extended, specialisationOf } from './shaders/specialisation.ts';
import { GpuSimulation } from './simulation.ts';

async function loadBodyKernels(
  gpu: GpuContext,
  tuning: Tuning,
  scene: Scene,
  body: Body,
  links?: typeof Links,
): Promise<KernelSet> {
  const common: KernelName[] = ['spawn', 'rescale', 'snapshot', 'countFates', 'checkRounding', 'grab'];
  const free = specialisationOf(scene, body, tuning);
  const method = links?.linkMethodOf(scene, body, tuning);
  if (!method || topologyOf(body)!.listed?.linkedParticles().includes(0)) {
    common.push('step');
    if (tuning.maxFastPathSteps > 0) common.push('fastStep');
  }
  if (!method) return loadKernels(gpu, common, free);
  return loadKernels(gpu, [...common, ...method.kernelNames()], extended(free, method.shaderSettings()));
}

export class GpuBackend implements Backend {
  readonly kind = 'gpu';
  readonly adapter: string;
  readonly hardware: boolean;
  readonly gpu: GpuContext;
  private readonly overrides: Partial<Tuning>;

  constructor(gpu: GpuContext, tuning: Partial<Tuning> = {}) {
    this.gpu = gpu;
    this.adapter = gpu.adapter;
    this.hardware = gpu.hardware;
    this.overrides = tuning;
  }

  async create(
    scene: Scene,
    { maxPartitionSize = Infinity }: SimulationOptions = {},
  ): Promise<GpuSimulation> {
    const { gpu } = this;
    const tuning = tuningForScene(await this.tuning(), scene);
    requireMemory(scene, tuning.maxTotalBytes, this.adapter);
    const links = scene.bodies.some(isLinked) ? await import('./constraints/links.ts') : undefined;
    const collisions = hasCollisions(scene) ? await import('./collisions/index.ts') : undefined;
    const plans = await Promise.all(
      planPartitions(scene, tuning, maxPartitionSize, links?.linkMethodOf).map(async (range) => {
        const body = scene.bodies[range.bodyIndex]!;
        const set = await loadBodyKernels(gpu, tuning, scene, body, links);
        return {
          ...range,
          ...(collides(body, scene) ? await collisions!.loadCollisionKernels(gpu, tuning, scene, set) : set),
        };
      }),
    );

    try {
      return await GpuSimulation.start(gpu, tuning, scene, plans, { ...links, ...collisions });
    } catch (error) {
      if (!(error instanceof OutOfMemoryError)) throw error;
      // The failed attempt's buffers are freed only once the queue is idle.
      await gpu.idle();
      requireMemory(scene, await usableBytes(gpu, sceneBytes(scene)), this.adapter);
      throw error;
    }
  }

  async ensembleRunner(): Promise<EnsembleRunner> {
    const { GpuEnsembleRunner } = await import('./ensemble/runner.ts');
    return new GpuEnsembleRunner(this.gpu, await this.tuning());
  }

  /** Hardware GPUs differ a hundredfold, so their submissions are sized by measurement. */
  private async tuning(): Promise<Tuning> {
    const { gpu, overrides } = this;
    const measures = gpu.hardware && overrides.submissionWork === undefined;
    return { ...tuningFor(gpu), ...(measures && tuningForRate(await stepRateOf(gpu))), ...overrides };
  }
}
