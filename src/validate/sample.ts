import type { IdRange } from '../core/ranges.ts';
import { Vec3 } from '../cpu/common/vector.ts';
import type { Simulation } from '../simulation/simulation.ts';
import type { Snapshot } from '../simulation/snapshot.ts';

export interface ParticleRow {
  id: number;
  position: Vec3;
  velocity: Vec3;
  displacement: Vec3;
  life: number;
  stopped: boolean;
  unbound: boolean;
  fate: number;
  fateTime: number;
  maxDistance: number;
  turns: number;
  /** Empty unless some body rolls. */
  orientation: number[];
}

const RUNS_PER_PARTITION = 8;

function rowsOf(snapshot: Snapshot): ParticleRow[] {
  return Array.from({ length: snapshot.count }, (_, row) => ({
    id: snapshot.firstId + row,
    position: new Vec3().load(snapshot.position, row),
    velocity: new Vec3().load(snapshot.velocity, row),
    displacement: new Vec3().load(snapshot.displacement, row),
    life: snapshot.life[row]!,
    stopped: snapshot.stopped[row] === 1,
    unbound: snapshot.unbound[row] === 1,
    fate: snapshot.fate[row]!,
    fateTime: snapshot.fateTime[row]!,
    maxDistance: snapshot.maxDistance[row]!,
    turns: snapshot.turns[row]!,
    orientation: [...(snapshot.orientation?.subarray(4 * row, 4 * row + 4) ?? [])],
  }));
}

/** About `size` particles in runs spread through every partition, always with its first and its last. */
export function sampleOf({ partitions, count: total }: Simulation, size: number): IdRange[] {
  return partitions.flatMap(({ firstId, count }) => {
    const length = Math.ceil((size * count) / total / RUNS_PER_PARTITION);
    if (length * RUNS_PER_PARTITION >= count) return [{ firstId, count }];
    return Array.from({ length: RUNS_PER_PARTITION }, (_, run) => ({
      firstId: firstId + Math.floor(((count - length) * run) / (RUNS_PER_PARTITION - 1)),
      count: length,
    }));
  });
}

export async function readRows(
  simulation: Simulation,
  ranges: readonly IdRange[] = simulation.partitions,
): Promise<ParticleRow[]> {
  const snapshots = await Promise.all(
    ranges.map(({ firstId, count }) => simulation.read({ firstId, count })),
  );
  return snapshots.flatMap(rowsOf);
}

export function idsOf(rows: readonly ParticleRow[]): number[] {
  return rows.map(({ id }) => id);
}

export function separation(one: Vec3, other: Vec3): number {
  return one.distanceTo(other);
}
