import { chunks } from '../../core/ranges.ts';
import { bodySize } from '../../scene/bodies/index.ts';
import { isLossless } from '../../scene/constraints/index.ts';
import { bodyCost, stepCost } from '../../scene/cost.ts';
import type { Vector } from '../../scene/fields.ts';
import type { Scene } from '../../scene/schema.ts';
import type { GpuContext } from '../device/context.ts';
import type { Tuning } from '../device/tuning.ts';
import { Uniform } from '../device/uniform.ts';
import type { Partition, Slots } from '../particles/partition.ts';
import { fabricValues } from '../particles/uniform-values.ts';
import { layoutsOf, type Kernel } from '../shaders/kernels.ts';
import { LINK_BYTES, multiplierBytes, type ConstraintLayout } from './layout.ts';
import { fusedSteps, workgroupLayoutOf, type WorkgroupLayout } from './workgroups.ts';

/** The size of `Goal` in links/plan.wgsl. */
export const GOAL_BYTES = 16;
/** Dynamic offsets are multiples of this. */
const CUE_BYTES = 256;
/** In a batch that takes a dispatch for each pass. */
const MOST_CUED_STEPS = 128;
const MOST_DISPATCHES = 2048;

interface Pass {
  kernel: Kernel;
  workgroups: number;
  cue: number;
}

interface Submission {
  slots: Slots;
  passes: Pass[];
}

/** Steps the linked particles of one partition. */
export class ConstraintSolver {
  readonly wiring: ConstraintLayout;
  /** An array of `ListedLink`; one unused entry unless the links are a graph. */
  readonly listed: GPUBuffer;
  readonly buffers: GPUBuffer[];
  /** The steps that fit one submission, or 1. */
  batchSteps = 1;
  private readonly device: GPUDevice;
  private readonly tuning: Tuning;
  private readonly partition: Partition;
  private readonly plan: Uniform;
  /** An array of `Goal`. */
  readonly goals: GPUBuffer;
  private readonly bindGroup: GPUBindGroup;
  private readonly cues: GPUBindGroup;
  private readonly team: WorkgroupLayout;
  private iterations = 1;
  private inTeams = false;
  private lossless = false;
  /** The steps of one particle that fit one submission. */
  private particleSteps = 1;
  private passesPerSubmission = 1;

  constructor(gpu: GpuContext, tuning: Tuning, scene: Scene, partition: Partition, wiring: ConstraintLayout) {
    const { device } = gpu;
    const { STORAGE, UNIFORM, COPY_SRC, COPY_DST } = GPUBufferUsage;
    const buffer = (label: string, size: number, usage: number = STORAGE): GPUBuffer =>
      device.createBuffer({ label, size: Math.max(size, LINK_BYTES), usage: usage | COPY_DST });
    const { stage } = partition.kernels;
    this.device = device;
    this.tuning = tuning;
    this.partition = partition;
    this.wiring = wiring;
    this.team = workgroupLayoutOf(wiring, tuning);
    this.plan = new Uniform(
      device,
      'plan',
      (stage ?? partition.kernels[this.team.kernel])!.shader.layouts().uniforms.plan!,
      STORAGE,
    );
    this.goals = buffer('goals', GOAL_BYTES * partition.count, STORAGE | COPY_SRC);
    this.listed = buffer('links', wiring.listed?.byteLength ?? 0);
    if (wiring.listed) device.queue.writeBuffer(this.listed, 0, wiring.listed);

    const cueCount = stage ? Math.max(MOST_CUED_STEPS + 1, 2 * wiring.stages.length) : 1;
    const cues = buffer('cues', CUE_BYTES * cueCount, UNIFORM);
    const counting = Uint32Array.from({ length: cues.size / 4 }, (_, word) => (4 * word) / CUE_BYTES);
    device.queue.writeBuffer(cues, 0, counting);

    const body = scene.bodies[partition.bodyIndex]!;
    const multipliers = buffer('multipliers', multiplierBytes(scene, body, partition.count));
    const bound = [this.plan.buffer, this.goals, multipliers, this.listed];
    this.buffers = [...bound, cues];
    this.bindGroup = device.createBindGroup({
      layout: layoutsOf(gpu).links,
      entries: bound.map((each, binding) => ({ binding, resource: { buffer: each } })),
    });
    this.cues = device.createBindGroup({
      layout: layoutsOf(gpu).cue,
      entries: [{ binding: 0, resource: { buffer: cues, size: 4 } }],
    });
  }

  /** `Plan` in links/plan.wgsl. */
  get planBuffer(): GPUBuffer {
    return this.plan.buffer;
  }

  update(scene: Scene): void {
    const { wiring, tuning, partition } = this;
    const body = scene.bodies[partition.bodyIndex]!;
    const inOneDispatch = fusedSteps(wiring, scene, tuning);
    this.iterations = scene.iterations;
    this.inTeams = inOneDispatch > 0;
    this.lossless = isLossless(body);
    this.particleSteps = (tuning.submissionWork * bodySize(body) * stepCost(scene)) / bodyCost(scene, body);
    // Teams are independent, so they take long batches a few at a time.
    const together = Math.min(partition.count, this.inTeams ? tuning.fullDispatch : Infinity);
    const affordable = this.particleSteps / together;
    const passes = 1 + scene.iterations * wiring.stages.length;
    this.batchSteps = Math.max(1, Math.min(Math.floor(affordable), inOneDispatch || MOST_CUED_STEPS));
    this.passesPerSubmission = Math.min(Math.ceil(affordable * passes) + 1, MOST_DISPATCHES);
    this.plan.write({
      ...fabricValues(scene, body),
      iterations: scene.iterations,
      stageCount: wiring.stages.length,
      stages: wiring.stages,
    });
  }

  aim(slot: number, position: Vector, arrival: number): void {
    const goal = Float32Array.of(...position, 0);
    new Uint32Array(goal.buffer)[3] = arrival;
    this.device.queue.writeBuffer(this.goals, GOAL_BYTES * slot, goal);
  }

  forgetGoals(): void {
    const encoder = this.device.createCommandEncoder();
    encoder.clearBuffer(this.goals);
    this.device.queue.submit([encoder.finish()]);
  }

  /** A batch of no steps only refreshes the colours. */
  submit(firstStep: number, steps: number, afterEach?: () => void): void {
    let done = 0;
    do {
      const task = { firstStep: firstStep + done, steps: Math.min(this.batchSteps, steps - done) };
      for (const { slots, passes } of this.inTeams ? this.byTeams(task.steps) : this.byPasses(task.steps)) {
        const encoder = this.device.createCommandEncoder();
        const pass = encoder.beginComputePass({ label: 'links' });
        this.partition.bind(pass, slots, task);
        pass.setBindGroup(1, this.bindGroup);
        for (const { kernel, workgroups, cue } of passes) {
          pass.setPipeline(kernel.pipeline);
          pass.setBindGroup(2, this.cues, [CUE_BYTES * cue]);
          pass.dispatchWorkgroups(workgroups);
        }
        pass.end();
        this.device.queue.submit([encoder.finish()]);
        afterEach?.();
      }
      done += task.steps;
    } while (done < steps);
  }

  private *byTeams(steps: number): Generator<Submission> {
    const { share, kernel } = this.team;
    const teams = Math.max(1, Math.floor(this.particleSteps / (share * (steps + 1))));
    for (const { firstId, count } of chunks({ firstId: 0, count: this.partition.count }, teams * share)) {
      const pass = { kernel: this.partition.kernels[kernel]!, workgroups: Math.ceil(count / share), cue: 0 };
      yield { slots: { firstSlot: firstId, count }, passes: [pass] };
    }
  }

  private *byPasses(steps: number): Generator<Submission> {
    const { wiring, tuning } = this;
    const { count, kernels } = this.partition;
    const over = (kernel: Kernel, threads: number, cue: number): Pass => ({
      kernel,
      workgroups: Math.ceil(threads / tuning.workgroupSize),
      cue,
    });
    const stageKernel = (this.lossless && kernels.losslessStage) || kernels.stage!;
    const pieceCount = Math.ceil(count / wiring.pieceSize);
    const links = Array.from({ length: this.iterations }, (_, iteration) =>
      wiring.stages.map(({ items }, stage) =>
        over(stageKernel, items * pieceCount, 2 * stage + Number(iteration === 0)),
      ),
    ).flat();
    const passes = Array.from({ length: steps + 1 }, (_, done) => [
      over(kernels.particles!, count / this.team.beads, done),
      ...(done < steps ? links : []),
    ]).flat();
    for (let first = 0; first < passes.length; first += this.passesPerSubmission)
      yield { slots: { firstSlot: 0, count }, passes: passes.slice(first, first + this.passesPerSubmission) };
  }
}
