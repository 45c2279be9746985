// Records a Poincaré section within the step kernel, so that particles still take a whole batch in registers.
import { chunks } from '../../core/ranges.ts';
import { parametersOf, type Observables } from '../../scene/formula/observable.ts';
import { nextRoundingCheck } from '../../simulation/accuracy/limits.ts';
import { CROSSING_WIDTH, type CrossingListener, type SectionRecorder } from '../../simulation/section.ts';
import { bindBuffers } from '../device/bind-group-layouts.ts';
import type { GpuContext } from '../device/context.ts';
import { copyOut } from '../device/readback.ts';
import { StructArray } from '../device/struct-array.ts';
import { BISECTIONS, LOOP_BUDGET } from '../device/tuning.ts';
import { Uniform } from '../device/uniform.ts';
import type { Partition } from '../particles/partition.ts';
import { stepsPerDispatch, submissions, type Dispatch } from '../particles/schedule.ts';
import { loadKernel, type StepBatch } from '../shaders/kernels.ts';
import type { Shader } from '../shaders/loader.ts';
import { withObservable } from '../shaders/observable.ts';
import type { GpuSimulation } from '../simulation.ts';

/** The rows that one dispatch may list. One particle's always fit, since it crosses at most once a step. */
const CAPACITY = 2 ** 18;
/** The most particles in a dispatch. Their state is kept, so that one whose rows did not fit can be taken again in halves. */
const MAX_SLOTS = 2 ** 18;

export class GpuSectionRecorder implements SectionRecorder {
  private readonly gpu: GpuContext;
  private readonly simulation: GpuSimulation;
  private readonly listener: CrossingListener;
  private readonly structs: ReturnType<Shader['layouts']>['structs'];
  private readonly rows: GPUBuffer;
  private readonly backup: GPUBuffer;
  private readonly formula: Uniform;
  private readonly bindGroup: GPUBindGroup;

  static async create(
    gpu: GpuContext,
    simulation: GpuSimulation,
    formula: Observables,
    listener: CrossingListener,
  ): Promise<SectionRecorder> {
    for (const { kernels, specialisation } of simulation.partitions)
      kernels.sectionStep = await loadKernel(gpu, 'sectionStep', withObservable(specialisation, formula));
    const recorder = await gpu.allocating(
      'a section',
      () => new GpuSectionRecorder(gpu, simulation, listener),
      (failed) => failed.dispose(),
    );
    recorder.formula.write(formula.uniforms(parametersOf(simulation.scene.forces), simulation.clock));
    return recorder;
  }

  private constructor(gpu: GpuContext, simulation: GpuSimulation, listener: CrossingListener) {
    const { device } = gpu;
    const { structs, uniforms } = simulation.partitions[0]!.kernels.sectionStep!.shader.layouts();
    const usage = GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC | GPUBufferUsage.COPY_DST;
    const backupBytes = simulation.partitions.map((partition) =>
      stateOf(partition).reduce((sum, { stride }) => sum + stride * Math.min(partition.count, MAX_SLOTS), 0),
    );
    this.gpu = gpu;
    this.simulation = simulation;
    this.listener = listener;
    this.structs = structs;
    this.rows = device.createBuffer({
      label: 'section',
      usage,
      size: this.rowsOffset + CAPACITY * structs.SectionRow!.size,
    });
    this.backup = device.createBuffer({ label: 'backup', usage, size: Math.max(...backupBytes) });
    this.formula = new Uniform(device, 'formula', uniforms.formula!);
    this.bindGroup = bindBuffers(gpu, 'formulaOutput', [this.rows, this.formula.buffer]);
  }

  private get rowsOffset(): number {
    return this.structs.SectionRows!.fields.rows!.offset;
  }

  async step(total: number): Promise<void> {
    const { simulation } = this;
    const { store, clock } = simulation;
    // A particle may cross at every other step, and each crossing takes a loop.
    const maxSteps = Math.min(
      stepsPerDispatch(simulation.count, store.tuning),
      Math.ceil(1 / (1 / store.tuning.maxStepsPerDispatch + BISECTIONS / LOOP_BUDGET)),
    );
    clock.requireStepsInRange(total);
    for (const end = clock.steps + total; clock.steps < end;) {
      const nextCheck = nextRoundingCheck(clock.steps);
      const batch = {
        firstStep: clock.steps,
        steps: Math.min(end, nextCheck, clock.steps + maxSteps) - clock.steps,
      };
      for (const { partition, firstSlot, count } of [
        ...submissions(store.partitions, batch.steps, store.tuning),
      ].flat())
        for (const range of chunks({ firstId: firstSlot, count }, MAX_SLOTS))
          await this.take({ partition, firstSlot: range.firstId, count: range.count }, batch);
      clock.steps += batch.steps;
      simulation.revision++;
      if (clock.steps === nextCheck) store.checkRounding(nextCheck);
    }
  }

  dispose(): void {
    for (const buffer of [this.rows, this.backup, this.formula.buffer]) buffer.destroy();
  }

  private async take(dispatch: Dispatch<Partition>, batch: StepBatch): Promise<void> {
    const { gpu, rows } = this;
    this.copyState(dispatch, 'save');
    gpu.device.queue.writeBuffer(rows, 0, Uint32Array.of(0));
    const output = { bindGroup: this.bindGroup };
    this.simulation.store.submit(
      'sectionStep',
      [dispatch],
      (slots) => ({ ...slots, ...batch, onlyDeferred: 0 }),
      { output },
    );
    const listed = new Uint32Array(1);
    await copyOut(gpu, [{ source: rows, offset: 0, words: listed }]);
    if (listed[0]! <= CAPACITY) return listed[0] ? this.report(dispatch.partition, listed[0]) : undefined;

    this.copyState(dispatch, 'restore');
    const half = Math.floor(dispatch.count / 2);
    await this.take({ ...dispatch, count: half }, batch);
    await this.take(
      { ...dispatch, firstSlot: dispatch.firstSlot + half, count: dispatch.count - half },
      batch,
    );
  }

  private copyState(
    { partition, firstSlot, count }: Dispatch<Partition>,
    direction: 'save' | 'restore',
  ): void {
    const { device } = this.gpu;
    const encoder = device.createCommandEncoder();
    let offset = 0;
    for (const { buffer, stride } of stateOf(partition)) {
      if (direction === 'save')
        encoder.copyBufferToBuffer(buffer, stride * firstSlot, this.backup, offset, stride * count);
      else encoder.copyBufferToBuffer(this.backup, offset, buffer, stride * firstSlot, stride * count);
      offset += stride * count;
    }
    device.queue.submit([encoder.finish()]);
  }

  private async report({ firstId }: Partition, count: number): Promise<void> {
    const found = new StructArray(this.structs.SectionRow!, count);
    const { floats, words } = found;
    await copyOut(this.gpu, [{ source: this.rows, offset: this.rowsOffset, words }]);
    const rows = new Float64Array(CROSSING_WIDTH * count);
    const [slot, stepsTaken, fraction, position, velocity, energy] = [
      'slot',
      'stepsTaken',
      'fraction',
      'position',
      'velocity',
      'energy',
    ].map((member) => found.at(0, member)) as [number, number, number, number, number, number];
    for (let [from, to] = [0, 0]; to < rows.length; from += found.stride, to += CROSSING_WIDTH) {
      rows[to] = firstId + words[from + slot]!;
      rows[to + 1] = this.simulation.clock.timeAt(words[from + stepsTaken]! + floats[from + fraction]!);
      for (let axis = 0; axis < 3; axis++) {
        rows[to + 2 + axis] = floats[from + position + axis]!;
        rows[to + 5 + axis] = floats[from + velocity + axis]!;
      }
      rows[to + 8] = floats[from + energy]!;
    }
    this.listener(rows);
  }
}

/** The buffers that a step changes, with the bytes that a particle takes in each. */
function stateOf({
  positions,
  motions,
  records,
  anchors,
  count,
  specialisation,
}: Partition): { buffer: GPUBuffer; stride: number }[] {
  return [positions, motions, records, ...(specialisation.conditions.restrained ? [anchors] : [])].map(
    (buffer) => ({
      buffer,
      stride: buffer.size / count,
    }),
  );
}
