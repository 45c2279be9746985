// Converts between the GPU's storage and the columns of a checkpoint, which are the same on every backend.
import type { StructDefinition } from 'webgpu-utils';
import { bitsOfFloat, lowPart } from '../../core/float-bits.ts';
import { columnsFor, type ColumnName } from '../../simulation/columns.ts';
import { FLYING, PARKING_DISTANCE } from '../../simulation/fates.ts';
import {
  azimuthTurns,
  EXIT_SHIFT,
  FLAGS,
  hasDiverged,
  hasEnded,
  type SavedState,
} from '../../simulation/saved-state.ts';
import type { GpuContext } from '../device/context.ts';
import { copyOut } from '../device/readback.ts';
import { StructArray } from '../device/struct-array.ts';
import type { Slots } from '../shaders/kernels.ts';
import { constraintLayouts, type ParticleLayouts } from '../shaders/storage-layouts.ts';
import type { Partition } from './partition.ts';
import type { Dispatch } from './schedule.ts';

type BufferName = 'positions' | 'motions' | 'records' | 'anchors' | 'goals';

/** Where each column is stored. Any other is the member of `Record` that has its name. */
const MEMBERS: Partial<Record<ColumnName<'checkpoint'>, [BufferName, member: string]>> = {
  position: ['positions', 'position'],
  flags: ['positions', 'status'],
  motion: ['motions', 'displacement'],
  counter: ['motions', 'payload'],
  anchor: ['anchors', 'position'],
  goal: ['goals', 'position'],
  arrival: ['goals', 'arrival'],
};

/** The members of `Record` in extended precision, with the column whose low part each is. */
const LOW_PARTS = [
  ['positionLow', 'position'],
  ['displacementLow', 'motion'],
] as const;

/** Each of a checkpoint's flags, with the name of its bit in the status word. */
const STATUS_FLAGS = [
  [FLAGS.stopped, 'STOPPED'],
  [FLAGS.unbound, 'UNBOUND'],
  [FLAGS.inContact, 'IN_CONTACT'],
  [FLAGS.held, 'HELD'],
  [FLAGS.detached, 'DETACHED'],
  [FLAGS.stepTooLong, 'STEP_TOO_LONG'],
  [FLAGS.roundingLoss, 'ROUNDING_LOSS'],
] as const;

function flagsOf(status: number, bits: ParticleLayouts['status']): number {
  let flags = (status & FLAGS.fate) | (((status & bits.EXIT_BITS) >> bits.EXIT_SHIFT) << EXIT_SHIFT);
  for (const [flag, name] of STATUS_FLAGS) if (status & bits[name]) flags |= flag;
  return (flags & FLAGS.fate) === FLYING ? flags | FLAGS.addsAzimuth : flags;
}

function statusOf(flags: number, bits: ParticleLayouts['status']): number {
  let status = (flags & FLAGS.fate) | (((flags >> EXIT_SHIFT) << bits.EXIT_SHIFT) & bits.EXIT_BITS);
  for (const [flag, name] of STATUS_FLAGS) if (flags & flag) status |= bits[name];
  return status;
}

/** A range of a partition's slots, and the rows of a saved state that stand for them. */
export class StateTransfer {
  private readonly gpu: GpuContext;
  private readonly state: SavedState;
  private readonly slots: Slots;
  private readonly firstRow: number;
  private readonly statusBits: ParticleLayouts['status'];
  /** A host copy of each buffer that the state has columns in. */
  private readonly copies = new Map<BufferName, { buffer: GPUBuffer; structs: StructArray }>();

  constructor(gpu: GpuContext, slots: Dispatch<Partition>, goals: GPUBuffer | undefined, state: SavedState) {
    const { partition } = slots;
    const { layouts } = partition;
    this.gpu = gpu;
    this.state = state;
    this.slots = slots;
    this.firstRow = partition.firstId + slots.firstSlot - state.firstId;
    this.statusBits = layouts.status;
    const add = (name: BufferName, buffer: GPUBuffer, layout: StructDefinition): unknown =>
      this.copies.set(name, { buffer, structs: new StructArray(layout, slots.count) });
    add('positions', partition.positions, layouts.PositionStatus);
    add('motions', partition.motions, layouts.Motion);
    add('records', partition.records, layouts.Record);
    if (state.anchor) add('anchors', partition.anchors, layouts.Anchor);
    if (goals) add('goals', goals, constraintLayouts().Goal);
  }

  async save(): Promise<void> {
    const { state, firstRow, statusBits } = this;
    await this.download();
    this.copyColumns('readMember');
    for (let row = firstRow; row < firstRow + this.slots.count; row++) {
      const status = state.flags[row]!;
      const flags = (state.flags[row] = flagsOf(status, statusBits));
      // A linked particle's payload is its inverse mass scale, and once diverged it has its step count in `windings`.
      if (status & statusBits.LINKED) state.counter[row] = hasDiverged(flags) ? state.windings[row]! : 0;
      if (!hasDiverged(flags)) continue;
      state.windings[row] = 0;
      state.position.fill(0, 3 * row, 3 * row + 3);
    }
  }

  /** Overwrites newly spawned particles. They keep what the scene alone decides: their mass, and whether they are linked. */
  async load(): Promise<void> {
    const positions = this.structs('positions');
    if (this.copies.has('anchors') || this.copies.has('goals')) await this.download();
    const spawnedStatuses = new Uint32Array(this.slots.count);
    positions.readMember('status', spawnedStatuses, 1, 0);
    this.copyColumns('writeMember');
    for (const [slot, status] of spawnedStatuses.entries())
      this.convertSlot(slot, status & this.statusBits.LINKED);
    for (const { buffer, structs } of this.copies.values())
      this.gpu.device.queue.writeBuffer(buffer, structs.layout.size * this.slots.firstSlot, structs.words);
  }

  /** Converts the members that the shaders keep in another form than their column's. */
  private convertSlot(slot: number, linkedBit: number): void {
    const { state, statusBits } = this;
    const [positions, motions, records] = [
      this.structs('positions'),
      this.structs('motions'),
      this.structs('records'),
    ];
    const row = this.firstRow + slot;
    const flags = state.flags[row]!;
    const [position, motion] = [positions.at(slot, 'position'), motions.at(slot, 'displacement')];

    let status = statusOf(flags, statusBits) | linkedBit;
    // No step will set the speed bits of a stopped particle again.
    if (hasEnded(flags))
      status |=
        bitsOfFloat(
          motions.floats[motion]! ** 2 + motions.floats[motion + 1]! ** 2 + motions.floats[motion + 2]! ** 2,
        ) & statusBits.SPEED_BITS;
    positions.words[positions.at(slot, 'status')] = status;

    // The digits of an f64 state that its f32 members cannot hold go to their low parts.
    for (const [member, column] of LOW_PARTS) {
      if (!state[member] || state[column] instanceof Float32Array) continue;
      const low = state[column].subarray(3 * row, 3 * row + 3).map(lowPart);
      records.floats.set(low, records.at(slot, member));
    }

    // The CPU saves a flying particle's turns whole, and the GPU keeps them less the present azimuth.
    if ((flags & (FLAGS.fate | FLAGS.addsAzimuth)) === FLYING) {
      const turns =
        state.turnOffset[row]! - azimuthTurns(positions.floats[position]!, positions.floats[position + 1]!);
      records.words[records.at(slot, 'windings')] = state.windings[row]! + Math.round(turns);
      records.floats[records.at(slot, 'turnOffset')] = turns - Math.round(turns);
    }
    if (!linkedBit) return;

    const anchors = this.copies.get('anchors')?.structs;
    const inverseMassScale = anchors?.floats[anchors.at(slot, 'inverseMassScale')] ?? 1;
    motions.floats[motions.at(slot, 'payload')] = flags & (FLAGS.held | FLAGS.stopped) ? 0 : inverseMassScale;
    if (!hasDiverged(flags)) return;
    positions.floats[position] = PARKING_DISTANCE;
    records.words[records.at(slot, 'windings')] = state.counter[row]!;
  }

  private structs(name: BufferName): StructArray {
    return this.copies.get(name)!.structs;
  }

  private download(): Promise<void> {
    const { firstSlot } = this.slots;
    return copyOut(
      this.gpu,
      Array.from(this.copies.values(), ({ buffer, structs }) => ({
        source: buffer,
        offset: structs.layout.size * firstSlot,
        words: structs.words,
      })),
    );
  }

  private copyColumns(method: 'readMember' | 'writeMember'): void {
    for (const { name, width } of columnsFor('checkpoint')) {
      const [buffer, member] = MEMBERS[name] ?? ['records', name];
      const column = this.state[name];
      // The collision solver has the contacts' columns in buffers of its own.
      if (name === 'contactPartners' || name === 'contactLoads') continue;
      if (column) this.structs(buffer)[method](member, column, width, this.firstRow);
    }
  }
}
