import { FLYING, PARKING_DISTANCE } from '../../simulation/fates.ts';
import {
  azimuthTurns,
  EXIT_SHIFT,
  FLAGS,
  hasDiverged,
  hasEnded,
  type SavedState,
} from '../../simulation/saved-state.ts';
import { GOAL_BYTES } from '../constraints/solver.ts';
import type { GpuContext } from '../device/context.ts';
import { copyOut } from '../device/readback.ts';
import { PART_BYTES, type Partition, type Slots } from './partition.ts';
import type { Dispatch } from './schedule.ts';

/** The status word of particle.wgsl. */
const STATUS = { exitShift: 4, exitBits: 0x70, linked: 0x200, speedBits: 0xffff0000 };
/** Each flag that the status word keeps, with its bit there. */
const STATUS_FLAGS = [
  [FLAGS.stopped, 0x4],
  [FLAGS.unbound, 0x8],
  [FLAGS.inContact, 0x80],
  [FLAGS.held, 0x100],
  [FLAGS.detached, 0x2000],
] as const;

function flagsOf(status: number): number {
  let flags = (status & FLAGS.fate) | (((status & STATUS.exitBits) >> STATUS.exitShift) << EXIT_SHIFT);
  for (const [flag, bit] of STATUS_FLAGS) if (status & bit) flags |= flag;
  return (flags & FLAGS.fate) === FLYING ? flags | FLAGS.addsAzimuth : flags;
}

function statusOf(flags: number): number {
  let status = (flags & FLAGS.fate) | (((flags >> EXIT_SHIFT) << STATUS.exitShift) & STATUS.exitBits);
  for (const [flag, bit] of STATUS_FLAGS) if (flags & flag) status |= bit;
  return status;
}

/** A host copy of some of a buffer's structs. */
class Structs {
  readonly source: GPUBuffer;
  /** In words. */
  readonly stride: number;
  readonly reals: Float32Array<ArrayBuffer>;
  readonly words: Uint32Array<ArrayBuffer>;

  constructor(source: GPUBuffer, size: number, count: number) {
    this.source = source;
    this.stride = size / 4;
    this.reals = new Float32Array(this.stride * count);
    this.words = new Uint32Array(this.reals.buffer);
  }
}

/** Where a column's numbers are kept: in which structs, from which word of each. */
type Home = [column: SavedState['position' | 'laps' | 'counter'], structs: Structs, word: number];

/** A run of a partition's slots and the rows of a state that they stand for, and the ways between the two. */
export class StateTransfer {
  private readonly gpu: GpuContext;
  private readonly state: SavedState;
  private readonly slots: Slots;
  private readonly firstRow: number;
  private readonly places: Structs;
  private readonly motions: Structs;
  private readonly records: Structs;
  private readonly anchors: Structs | undefined;
  private readonly goals: Structs | undefined;
  private readonly homes: Home[];
  private readonly recordWord: (member: string) => number;

  constructor(gpu: GpuContext, slots: Dispatch<Partition>, goals: GPUBuffer | undefined, state: SavedState) {
    const { partition } = slots;
    const { size, fields } = partition.kernels.seed.shader.layouts().structs.Record!;
    this.gpu = gpu;
    this.state = state;
    this.slots = slots;
    this.firstRow = partition.firstId + slots.firstSlot - state.firstId;
    this.recordWord = (member) => fields[member]!.offset / 4;
    this.places = new Structs(partition.positions, PART_BYTES, slots.count);
    this.motions = new Structs(partition.motions, PART_BYTES, slots.count);
    this.records = new Structs(partition.records, size, slots.count);
    this.anchors =
      state.anchor.length > 0 ? new Structs(partition.anchors, PART_BYTES, slots.count) : undefined;
    this.goals = goals && new Structs(goals, GOAL_BYTES, slots.count);

    const { turnPart: turnOffset, fateTime, farthestSquared, laps, orientation, spin } = state;
    this.homes = [
      [state.position, this.places, 0],
      [state.motion, this.motions, 0],
      [state.counter, this.motions, 3],
      ...Object.entries({ turnOffset, fateTime, farthestSquared, laps, orientation, spin })
        .filter(([, column]) => column.length > 0)
        .map(([member, column]): Home => [column, this.records, this.recordWord(member)]),
    ];
    if (this.anchors) this.homes.push([state.anchor, this.anchors, 0]);
    if (this.goals) this.homes.push([state.goal, this.goals, 0], [state.arrival, this.goals, 3]);
  }

  async save(): Promise<void> {
    const { state, firstRow, places } = this;
    await this.fetch();
    this.copyColumns('out');
    for (let slot = 0; slot < this.slots.count; slot++) {
      const [row, status] = [firstRow + slot, places.words[4 * slot + 3]!];
      const flags = flagsOf(status);
      state.flags[row] = flags;
      if (status & STATUS.linked) state.counter[row] = hasDiverged(flags) ? state.laps[row]! : 0;
      if (!hasDiverged(flags)) continue;
      state.laps[row] = 0;
      state.position.fill(0, 3 * row, 3 * row + 3);
    }
  }

  /** Overwrites freshly seeded particles, which keep what the scene alone decides: their mass, and being linked. */
  async load(): Promise<void> {
    if (this.anchors || this.goals) await this.fetch();
    this.copyColumns('in');
    for (let slot = 0; slot < this.slots.count; slot++) this.complete(slot);
    for (const { source, stride, words } of this.everything())
      this.gpu.device.queue.writeBuffer(source, 4 * stride * this.slots.firstSlot, words);
  }

  /** What no column holds as the shaders want it. */
  private complete(slot: number): void {
    const { places, motions, records, anchors, state } = this;
    const [row, at] = [this.firstRow + slot, 4 * slot];
    const flags = state.flags[row]!;
    const linked = places.words[at + 3]! & STATUS.linked;
    const recorded = (member: string): number => records.stride * slot + this.recordWord(member);
    let speedBits = 0;
    if (hasEnded(flags)) {
      // No step will colour it again. The status word's place serves to round the square.
      places.reals[at + 3] =
        motions.reals[at]! ** 2 + motions.reals[at + 1]! ** 2 + motions.reals[at + 2]! ** 2;
      speedBits = places.words[at + 3]! & STATUS.speedBits;
    }
    places.words[at + 3] = statusOf(flags) | linked | speedBits;
    if ((flags & (FLAGS.fate | FLAGS.addsAzimuth)) === FLYING) {
      const turns = state.turnPart[row]! - azimuthTurns(places.reals[at]!, places.reals[at + 1]!);
      records.words[recorded('laps')] = state.laps[row]! + Math.round(turns);
      records.reals[recorded('turnOffset')] = turns - Math.round(turns);
    }
    if (!linked) return;
    motions.reals[at + 3] = flags & (FLAGS.held | FLAGS.stopped) ? 0 : (anchors?.reals[at + 3] ?? 1);
    if (!hasDiverged(flags)) return;
    places.reals[at] = PARKING_DISTANCE;
    records.words[recorded('laps')] = state.counter[row]!;
  }

  private everything(): Structs[] {
    return [this.places, this.motions, this.records, this.anchors ?? [], this.goals ?? []].flat();
  }

  private fetch(): Promise<void> {
    const { firstSlot } = this.slots;
    return copyOut(
      this.gpu,
      this.everything().map(({ source, stride, words }) => ({
        source,
        offset: 4 * stride * firstSlot,
        words,
      })),
    );
  }

  private copyColumns(way: 'in' | 'out'): void {
    for (const [column, { stride, reals, words }, word] of this.homes) {
      const kept = column instanceof Int32Array || column instanceof Uint32Array ? words : reals;
      const width = column.length / this.state.count;
      for (let slot = 0; slot < this.slots.count; slot++) {
        const [inColumn, inStructs] = [width * (this.firstRow + slot), stride * slot + word];
        for (let lane = 0; lane < width; lane++) {
          if (way === 'in') kept[inStructs + lane] = column[inColumn + lane]!;
          else column[inColumn + lane] = kept[inStructs + lane]!;
        }
      }
    }
  }
}
