import { chunks } from '../../core/ranges.ts';
import { bodySize, inverseMassOf, topologyOf } from '../../scene/bodies/index.ts';
import { constraintUniforms, isUndamped } from '../../scene/constraints/uniforms.ts';
import { bodyCost, stepCost } from '../../scene/cost.ts';
import type { Vector } from '../../scene/fields.ts';
import { windOf } from '../../scene/forces/index.ts';
import type { Scene } from '../../scene/schema.ts';
import { bindBuffers, bindGroupLayoutsOf } from '../device/bind-group-layouts.ts';
import type { GpuContext } from '../device/context.ts';
import { StructArray } from '../device/struct-array.ts';
import type { Tuning } from '../device/tuning.ts';
import { Uniform } from '../device/uniform.ts';
import type { Partition } from '../particles/partition.ts';
import type { Kernel, Slots, StepBatch } from '../shaders/kernels.ts';
import { constraintLayouts } from '../shaders/storage-layouts.ts';
import { constraintLayoutOf, multiplierBytes, type ConstraintLayout } from './layout.ts';
import { fusedSteps, workgroupLayoutOf, type WorkgroupLayout } from './workgroups.ts';

/** WebGPU's default alignment of a dynamic uniform offset, in bytes. */
const PASS_INDEX_STRIDE = 256;
/** The most steps in a batch that takes a dispatch for each pass. */
const MAX_UNFUSED_STEPS = 128;
const MAX_DISPATCHES_PER_SUBMISSION = 2048;

interface ConstraintDispatch {
  kernel: Kernel;
  workgroups: number;
  /** `passIndex` in shaders/constraints/arguments.wgsl. */
  passIndex: number;
}

interface Submission {
  slots: Slots;
  dispatches: ConstraintDispatch[];
}

/** Steps the linked particles of one partition. */
export class ConstraintSolver {
  /** An array of `ListedLink`. It has one unused entry unless the body lists its links. */
  readonly listedLinks: GPUBuffer;
  /** An array of `Goal`. */
  readonly goals: GPUBuffer;
  /** `Solver` in shaders/constraints/bindings.wgsl. */
  readonly uniform: Uniform;
  /** The steps that fit one submission, and at least 1. */
  batchSteps = 1;
  private readonly device: GPUDevice;
  private readonly tuning: Tuning;
  private readonly partition: Partition;
  /** These two depend only on the body's structure, which cannot change. */
  private readonly layout: ConstraintLayout;
  private readonly workgroups: WorkgroupLayout;
  private readonly islands: number;
  private readonly buffers: GPUBuffer[];
  private readonly bindGroup: GPUBindGroup;
  private readonly passIndices: GPUBindGroup;
  private iterations = 1;
  private fused = false;
  private undamped = false;
  /** The work limit of a submission, in steps of one of this body's particles. */
  private particleSteps = 1;
  private dispatchesPerSubmission = 1;

  constructor(gpu: GpuContext, tuning: Tuning, scene: Scene, partition: Partition) {
    const { device } = gpu;
    const { kernels, count } = partition;
    const topology = topologyOf(scene.bodies[partition.bodyIndex]!)!;
    this.device = device;
    this.tuning = tuning;
    this.partition = partition;
    this.layout = constraintLayoutOf(topology);
    this.workgroups = workgroupLayoutOf(topology, tuning);
    this.islands = Math.ceil(count / topology.islandSize);

    const { STORAGE, UNIFORM, COPY_SRC, COPY_DST } = GPUBufferUsage;
    const { Goal, ListedLink, Multipliers } = constraintLayouts();
    const buffer = (label: string, size: number, usage: number = STORAGE): GPUBuffer =>
      device.createBuffer({ label, size, usage: usage | COPY_DST });
    const { solver } = (kernels.stagePass ?? kernels[this.workgroups.kernel])!.shader.layouts().uniforms;
    // Drawing reads the solver's uniform as storage.
    this.uniform = new Uniform(device, 'solver', solver!, STORAGE);
    this.goals = buffer('goals', Goal.size * count, STORAGE | COPY_SRC);
    const { listedLinks, stages } = this.layout;
    this.listedLinks = buffer('links', listedLinks?.byteLength ?? ListedLink.size);
    if (listedLinks) device.queue.writeBuffer(this.listedLinks, 0, listedLinks);
    const multipliers = buffer('multipliers', multiplierBytes(scene, topology, count) || Multipliers.size);
    const bound = [this.uniform.buffer, this.goals, multipliers, this.listedLinks];
    this.bindGroup = bindBuffers(gpu, 'constraints', bound);

    // Entry i of this table holds i, so a dynamic offset passes a number to a dispatch.
    const entries = kernels.stagePass ? Math.max(MAX_UNFUSED_STEPS + 1, 2 * stages.length) : 1;
    const table = buffer('pass indices', PASS_INDEX_STRIDE * entries, UNIFORM);
    device.queue.writeBuffer(
      table,
      0,
      Uint32Array.from({ length: table.size / 4 }, (_, word) => (4 * word) / PASS_INDEX_STRIDE),
    );
    this.passIndices = device.createBindGroup({
      layout: bindGroupLayoutsOf(gpu).passIndex,
      entries: [{ binding: 0, resource: { buffer: table, size: Uint32Array.BYTES_PER_ELEMENT } }],
    });
    this.buffers = [...bound, table];
  }

  update(scene: Scene): void {
    const { layout, tuning, partition } = this;
    const { stages } = layout;
    const { iterations, dt, forces } = scene;
    const body = scene.bodies[partition.bodyIndex]!;
    const topology = topologyOf(body)!;
    const stepsIfFused = fusedSteps(topology, scene, tuning, layout);
    this.iterations = iterations;
    this.fused = stepsIfFused > 0;
    this.undamped = isUndamped(topology);
    this.particleSteps = (tuning.submissionWork * bodySize(body) * stepCost(scene)) / bodyCost(scene, body);
    // Fused workgroups are independent, so a long batch can go through them a few at a time.
    const steppedTogether = Math.min(partition.count, this.fused ? tuning.fullDispatch : Infinity);
    const affordableSteps = this.particleSteps / steppedTogether;
    this.batchSteps = Math.max(1, Math.min(Math.floor(affordableSteps), stepsIfFused || MAX_UNFUSED_STEPS));
    const dispatchesPerStep = 1 + iterations * stages.length;
    this.dispatchesPerSubmission = Math.min(
      Math.ceil(affordableSteps * dispatchesPerStep) + 1,
      MAX_DISPATCHES_PER_SUBMISSION,
    );
    this.uniform.write({
      ...constraintUniforms(topology, inverseMassOf(body), dt, windOf(forces)),
      iterations,
      stageCount: stages.length,
      stages,
    });
  }

  /** Has a held particle reach `position` at the step count `arrival`. */
  setGoal(slot: number, position: Vector, arrival: number): void {
    const goal = new StructArray(constraintLayouts().Goal, 1);
    goal.floats.set(position, goal.at(0, 'position'));
    goal.words[goal.at(0, 'arrival')] = arrival;
    this.device.queue.writeBuffer(this.goals, goal.layout.size * slot, goal.words);
  }

  clearGoals(): void {
    const encoder = this.device.createCommandEncoder();
    encoder.clearBuffer(this.goals);
    this.device.queue.submit([encoder.finish()]);
  }

  /** A batch of no steps only refreshes the status bits that drawing colours by. */
  submit({ firstStep, steps }: StepBatch, onSubmitted?: () => void): void {
    const { fused } = this;
    let done = 0;
    do {
      const batch = { firstStep: firstStep + done, steps: Math.min(this.batchSteps, steps - done) };
      for (const { slots, dispatches } of fused
        ? this.fusedSubmissions(batch.steps)
        : this.unfusedSubmissions(batch.steps)) {
        const encoder = this.device.createCommandEncoder();
        const pass = encoder.beginComputePass({ label: 'links' });
        this.partition.bind(pass, fused ? this.workgroups.kernel : 'particlePass', { ...slots, ...batch });
        pass.setBindGroup(1, this.bindGroup);
        for (const { kernel, workgroups, passIndex } of dispatches) {
          pass.setPipeline(kernel.pipeline());
          pass.setBindGroup(2, this.passIndices, [PASS_INDEX_STRIDE * passIndex]);
          pass.dispatchWorkgroups(workgroups);
        }
        pass.end();
        this.device.queue.submit([encoder.finish()]);
        onSubmitted?.();
      }
      done += batch.steps;
    } while (done < steps);
  }

  destroy(): void {
    for (const buffer of this.buffers) buffer.destroy();
  }

  /** Each submission is one dispatch, which takes some of the islands through every step. */
  private *fusedSubmissions(steps: number): Generator<Submission> {
    const { particlesPerWorkgroup } = this.workgroups;
    const kernel = this.partition.kernels[this.workgroups.kernel]!;
    const affordable = Math.max(1, Math.floor(this.particleSteps / (particlesPerWorkgroup * (steps + 1))));
    for (const { firstId, count } of chunks(
      { firstId: 0, count: this.partition.count },
      affordable * particlesPerWorkgroup,
    )) {
      const dispatch = { kernel, workgroups: Math.ceil(count / particlesPerWorkgroup), passIndex: 0 };
      yield { slots: { firstSlot: firstId, count }, dispatches: [dispatch] };
    }
  }

  /** Each step is a pass over the particles and then every stage of every iteration. One more pass ends the batch. */
  private *unfusedSubmissions(steps: number): Generator<Submission> {
    const { count, kernels } = this.partition;
    const dispatchOf = (kernel: Kernel, threads: number, passIndex: number): ConstraintDispatch => ({
      kernel,
      workgroups: Math.ceil(threads / this.tuning.workgroupSize),
      passIndex,
    });
    const stageKernel = (this.undamped && kernels.undampedStagePass) || kernels.stagePass!;
    // A stage's pass index is twice the stage, plus 1 in a step's first iteration, when multipliers start from 0.
    const stages = Array.from({ length: this.iterations }, (_, iteration) =>
      this.layout.stages.map(({ workItems }, stage) =>
        dispatchOf(stageKernel, workItems * this.islands, 2 * stage + Number(iteration === 0)),
      ),
    ).flat();
    const dispatches = Array.from({ length: steps + 1 }, (_, stepsSolved) => [
      dispatchOf(kernels.particlePass!, count / this.workgroups.particlesPerThread, stepsSolved),
      ...(stepsSolved < steps ? stages : []),
    ]).flat();
    for (let first = 0; first < dispatches.length; first += this.dispatchesPerSubmission)
      yield {
        slots: { firstSlot: 0, count },
        dispatches: dispatches.slice(first, first + this.dispatchesPerSubmission),
      };
  }
}
