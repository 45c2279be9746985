import type { StructDefinition } from 'webgpu-utils';
import { cached } from '../../core/cache.ts';
import { chunks } from '../../core/ranges.ts';
import { bodySize, inverseMassOf, topologyOf } from '../../scene/bodies/index.ts';
import { constraintUniforms } from '../../scene/constraints/uniforms.ts';
import { bodyCost, stepCost } from '../../scene/cost.ts';
import type { Vector } from '../../scene/fields.ts';
import { windOf } from '../../scene/forces/index.ts';
import { pinMotionOf } from '../../scene/motion/pins.ts';
import type { Scene } from '../../scene/schema.ts';
import type { Clock } from '../../simulation/clock.ts';
import { bindBuffers, bindGroupLayoutsOf } from '../device/bind-group-layouts.ts';
import type { GpuContext } from '../device/context.ts';
import { StructArray } from '../device/struct-array.ts';
import type { Tuning } from '../device/tuning.ts';
import { Uniform } from '../device/uniform.ts';
import type { Partition } from '../particles/partition.ts';
import type { KernelName, Slots, StepBatch } from '../shaders/kernels.ts';
import { constraintLayouts } from '../shaders/storage-layouts.ts';
import { workBytes } from './buffer-sizes.ts';
import { passLayoutOf, type ConstraintDispatch, type LinkMethod } from './method.ts';
import { linkMethodOf } from './methods.ts';
import { triangleTables, type TriangleTables } from './triangles.ts';
import { MAX_POSED_STEPS, poseArguments } from './pin-poses.ts';

/** WebGPU's default alignment of a dynamic uniform offset, in bytes. */
const PASS_INDEX_STRIDE = 256;
/** An entry of `faceKicks` in shaders/constraints/surface/face_pass.wgsl. */
const FACE_KICK_BYTES = 16;
/** The most steps in a batch that takes a dispatch for each pass. */
const MAX_UNFUSED_STEPS = 128;
const MAX_DISPATCHES_PER_SUBMISSION = 2048;

interface Submission {
  slots: Slots;
  dispatches: ConstraintDispatch[];
}

/** Steps the linked particles of one partition. */
export class ConstraintSolver {
  /** An array of `ListedLink` or `BreakableLink`. It has one unused entry unless the body lists its links. */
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
  private readonly buffers: GPUBuffer[];
  private readonly bindGroup: GPUBindGroup;
  /** Group 1 of the kernels that read tables of their own. */
  private readonly tableGroups = new Map<string, GPUBindGroup>();
  private readonly passIndices: GPUBindGroup;
  private scene!: Scene;
  private method!: LinkMethod;
  private fused!: ReturnType<LinkMethod['fused']>;
  private stages: ConstraintDispatch[] = [];
  private afterMove: ConstraintDispatch[] = [];
  /** The direct solver's solution of the coming step no longer fits the state or the scene. */
  private stale = true;
  /** The work limit of a submission, in steps of one of this body's particles. */
  private particleSteps = 1;
  private dispatchesPerSubmission = 1;

  constructor(gpu: GpuContext, tuning: Tuning, scene: Scene, partition: Partition) {
    const { device } = gpu;
    const { kernels, count } = partition;
    const body = scene.bodies[partition.bodyIndex]!;
    const method = linkMethodOf(scene, body, tuning)!;
    this.device = device;
    this.tuning = tuning;
    this.partition = partition;

    const { STORAGE, UNIFORM, COPY_SRC, COPY_DST } = GPUBufferUsage;
    const { Goal, ListedLink, Multipliers } = constraintLayouts();
    const buffer = (label: string, size: number, usage: number = STORAGE): GPUBuffer =>
      device.createBuffer({ label, size, usage: usage | COPY_DST });
    const filled = (label: string, words: Uint32Array<ArrayBuffer>, usage?: number): GPUBuffer => {
      const created = buffer(label, words.byteLength, usage);
      device.queue.writeBuffer(created, 0, words);
      return created;
    };
    const { solver } = kernels[method.kernelNames().at(-1)!]!.shader.layouts().uniforms;
    // Drawing reads the solver's uniform as storage.
    this.uniform = new Uniform(device, 'solver', solver!, STORAGE);
    this.goals = buffer('goals', Goal.size * count, STORAGE | COPY_SRC);
    this.listedLinks = filled('links', method.listedLinks() ?? new Uint32Array(ListedLink.size / 4));
    const nodes = method.nodes();
    const work = buffer('multipliers', workBytes(scene, topologyOf(body)!, count) || Multipliers.size);
    const bound = [this.uniform.buffer, this.goals, work, nodes ? filled('nodes', nodes) : this.listedLinks];
    this.bindGroup = bindBuffers(gpu, 'constraints', bound);

    // Entry i of this table holds i, so a dynamic offset passes a number to a dispatch.
    const lastIndex = method
      .stages(count)
      .reduce((most, { passIndex }) => Math.max(most, passIndex), MAX_UNFUSED_STEPS);
    const words = (PASS_INDEX_STRIDE / 4) * (kernels.particlePass ? lastIndex + 1 : 1);
    const table = filled(
      'pass indices',
      Uint32Array.from({ length: words }, (_, word) => (4 * word) / PASS_INDEX_STRIDE),
      UNIFORM,
    );
    this.passIndices = device.createBindGroup({
      layout: bindGroupLayoutsOf(gpu).passIndex,
      entries: [{ binding: 0, resource: { buffer: table, size: Uint32Array.BYTES_PER_ELEMENT } }],
    });
    this.buffers = [...bound, this.listedLinks, table];

    const faces = topologyOf(body)!.surface?.mesh.faces.length;
    const faceKicks = faces ? buffer('face kicks', FACE_KICK_BYTES * faces) : work;
    this.buffers.push(faceKicks);
    for (const [kernel, contents] of Object.entries(method.tables?.() ?? {})) {
      const [firsts, entries] = contents.map((each) => filled(kernel, each)) as [GPUBuffer, GPUBuffer];
      this.tableGroups.set(
        kernel,
        bindBuffers(gpu, 'constraints', [this.uniform.buffer, firsts, faceKicks, entries]),
      );
      this.buffers.push(firsts, entries);
    }
  }

  /** A mesh's buffers for drawing, which are made when it is first drawn. `layout` is that of a `Triangle`. */
  triangleBuffers(layout: StructDefinition): Record<keyof TriangleTables, GPUBuffer> {
    return cached(this, 'triangles', () => {
      const tables = triangleTables(topologyOf(this.scene.bodies[this.partition.bodyIndex]!)!, layout);
      const usage = GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_DST;
      const entries = Object.entries(tables).map(([label, words]) => {
        const buffer = this.device.createBuffer({ label, size: words.byteLength, usage });
        this.device.queue.writeBuffer(buffer, 0, words);
        this.buffers.push(buffer);
        return [label, buffer];
      });
      return Object.fromEntries(entries) as Record<keyof TriangleTables, GPUBuffer>;
    });
  }

  update(scene: Scene): void {
    const { tuning, partition } = this;
    const body = scene.bodies[partition.bodyIndex]!;
    this.scene = scene;
    this.method = linkMethodOf(scene, body, tuning)!;
    this.fused = this.method.fused();
    this.stages = this.method.stages(partition.count);
    this.afterMove = this.method.afterMove?.(partition.count) ?? [];
    this.particleSteps = (tuning.submissionWork * bodySize(body) * stepCost(scene)) / bodyCost(scene, body);
    // Fused workgroups are independent, so a long batch can go through them a few at a time.
    const steppedTogether = Math.min(partition.count, this.fused.steps > 0 ? tuning.fullDispatch : Infinity);
    const affordableSteps = this.particleSteps / steppedTogether;
    this.batchSteps = Math.max(
      1,
      Math.min(
        Math.floor(affordableSteps),
        this.fused.steps || MAX_UNFUSED_STEPS,
        pinMotionOf(body) ? MAX_POSED_STEPS : Infinity,
      ),
    );
    this.dispatchesPerSubmission = Math.min(
      Math.ceil(affordableSteps * (1 + this.afterMove.length + this.stages.length)) + 1,
      MAX_DISPATCHES_PER_SUBMISSION,
    );
    this.writeUniform(false);
    this.invalidate();
  }

  /** Notes that the particles have been changed from outside. */
  invalidate(): void {
    this.stale = true;
  }

  /** Brings the direct solver's solution of the coming step up to date. Steps and velocities both need it. */
  lookAhead(clock: Clock): void {
    const { steps, epochStep } = clock;
    if (!this.stale || !this.method.looksAhead) return;
    this.stale = false;
    if (steps === epochStep) this.writeUniform(true);
    this.submitBatch(clock, { firstStep: steps, steps: 0 });
    if (steps === epochStep) this.writeUniform(false);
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

  /** Takes steps from the clock's present. A batch of no steps only refreshes the status bits that drawing colours by. */
  submit(clock: Clock, steps: number, onSubmitted?: () => void): void {
    this.lookAhead(clock);
    if (steps === 0 && !this.method.looksAhead)
      this.submitBatch(clock, { firstStep: clock.steps, steps }, onSubmitted);
    for (const { firstId, count } of chunks({ firstId: clock.steps, count: steps }, this.batchSteps))
      this.submitBatch(clock, { firstStep: firstId, steps: count }, onSubmitted);
  }

  destroy(): void {
    for (const buffer of this.buffers) buffer.destroy();
  }

  private writeUniform(isHalf: boolean): void {
    const { scene, partition } = this;
    const body = scene.bodies[partition.bodyIndex]!;
    this.uniform.write({
      ...constraintUniforms(topologyOf(body)!, inverseMassOf(body), scene.dt, windOf(scene.forces)),
      ...this.method.uniforms(partition.count, isHalf),
    });
  }

  private submitBatch(clock: Clock, batch: StepBatch, onSubmitted?: () => void): void {
    const { partition } = this;
    const pins = pinMotionOf(this.scene.bodies[partition.bodyIndex]!);
    const lastStep = batch.firstStep + batch.steps + Number(this.method.looksAhead);
    const poses = pins && poseArguments(pins, clock, batch.firstStep, lastStep);
    const submissions =
      this.fused.steps > 0 ? this.fusedSubmissions(batch.steps) : this.unfusedSubmissions(batch.steps);
    for (const { slots, dispatches } of submissions) {
      const encoder = this.device.createCommandEncoder();
      const pass = encoder.beginComputePass({ label: 'links' });
      partition.bind(pass, this.fused.steps > 0 ? this.fused.kernel : 'particlePass', {
        ...slots,
        ...batch,
        ...poses,
      });
      let bound: GPUBindGroup | undefined;
      for (const { kernel, workgroups, passIndex } of dispatches) {
        const group = this.tableGroups.get(kernel) ?? this.bindGroup;
        if (group !== bound) pass.setBindGroup(1, (bound = group));
        pass.setPipeline(partition.kernels[kernel]!.pipeline());
        pass.setBindGroup(2, this.passIndices, [PASS_INDEX_STRIDE * passIndex]);
        pass.dispatchWorkgroups(...workgroups);
      }
      pass.end();
      this.device.queue.submit([encoder.finish()]);
      onSubmitted?.();
    }
  }

  /** Each submission is one dispatch, which takes some of the islands through every step. */
  private *fusedSubmissions(steps: number): Generator<Submission> {
    const { kernel, particlesPerWorkgroup } = this.fused;
    const affordable = Math.max(1, Math.floor(this.particleSteps / (particlesPerWorkgroup * (steps + 1))));
    for (const { firstId, count } of chunks(
      { firstId: 0, count: this.partition.count },
      affordable * particlesPerWorkgroup,
    )) {
      const dispatch: ConstraintDispatch = {
        kernel,
        workgroups: [Math.ceil(count / particlesPerWorkgroup)],
        passIndex: 0,
      };
      yield { slots: { firstSlot: firstId, count }, dispatches: [dispatch] };
    }
  }

  /**
   * Each step is a pass over the particles and then the stages of its links. One more pass ends the batch. A solver
   * that looks ahead has solved the batch's first step already, and goes on to solve the one after its last.
   */
  private *unfusedSubmissions(steps: number): Generator<Submission> {
    const { count } = this.partition;
    const { looksAhead, particlesPerThread } = this.method;
    const { PASS_WORKGROUP_SIZE, PASS_SLOTS_PER_THREAD } = passLayoutOf(this.tuning, particlesPerThread);
    const passOf = (
      kernel: KernelName,
      slotsPerWorkgroup: number,
      passIndex: number,
    ): ConstraintDispatch => ({
      kernel,
      workgroups: [Math.ceil(count / slotsPerWorkgroup)],
      passIndex,
    });
    const dispatches: ConstraintDispatch[] = [];
    for (let stepsSolved = looksAhead ? Math.min(steps, 1) : 0; stepsSolved <= steps; stepsSolved++) {
      dispatches.push(passOf('particlePass', PASS_WORKGROUP_SIZE * PASS_SLOTS_PER_THREAD, stepsSolved));
      if (stepsSolved > 0) dispatches.push(...this.afterMove);
      if (looksAhead || stepsSolved < steps) for (const stage of this.stages) dispatches.push(stage);
    }
    if (looksAhead) dispatches.push(passOf('colourPass', this.tuning.workgroupSize, 0));
    for (let first = 0; first < dispatches.length; first += this.dispatchesPerSubmission)
      yield {
        slots: { firstSlot: 0, count },
        dispatches: dispatches.slice(first, first + this.dispatchesPerSubmission),
      };
  }
}
