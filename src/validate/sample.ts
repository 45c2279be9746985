import type { IdRange } from '../core/ranges.ts';
import { Vec3 } from '../cpu/common/vector.ts';
import { bodySize, particleCount } from '../scene/bodies/index.ts';
import type { Scene } from '../scene/schema.ts';
import type { Backend } from '../simulation/backend.ts';
import { columnsFor, type Column, type ColumnName, type Precision } from '../simulation/columns.ts';
import {
  bytesPerParticle,
  FLAGS,
  SAVED_PRECISION,
  savedRanges,
  savedStateView,
} from '../simulation/saved-state.ts';
import type { Simulation } from '../simulation/simulation.ts';
import type { Snapshot } from '../simulation/snapshot.ts';

const RANGES_PER_PARTITION = 8;
const VECTOR_COLUMNS = ['position', 'velocity', 'displacement'] as const;
const BOOLEAN_COLUMNS = ['stopped', 'unbound'] as const;

type Value<Name extends ColumnName<'snapshot'>> = Name extends 'orientation'
  ? number[]
  : Name extends (typeof VECTOR_COLUMNS)[number]
    ? Vec3
    : Name extends (typeof BOOLEAN_COLUMNS)[number]
      ? boolean
      : number;

/** One particle's value in each column of a snapshot. If the scene lacks a column, that is NaN or an empty list. */
export type ParticleRow = { id: number } & { [Name in ColumnName<'snapshot'>]: Value<Name> };

function readerOf(
  snapshot: Snapshot,
  { name, width, presentIn }: Column<'snapshot'>,
): (row: number) => unknown {
  const values = snapshot[name];
  if (!values) return () => (width > 1 ? [] : NaN);
  if (presentIn && width > 1) return (row) => [...values.subarray(width * row, width * (row + 1))];
  if (VECTOR_COLUMNS.some((each) => each === name)) return (row) => new Vec3().load(values, row);
  if (BOOLEAN_COLUMNS.some((each) => each === name)) return (row) => values[row] === 1;
  return (row) => values[row];
}

function rowsOf(snapshot: Snapshot): ParticleRow[] {
  const readers = columnsFor('snapshot').map((column) => [column.name, readerOf(snapshot, column)] as const);
  return Array.from({ length: snapshot.count }, (_, row) => {
    const particle: Record<string, unknown> = { id: snapshot.firstId + row };
    for (const [name, read] of readers) particle[name] = read(row);
    return particle as ParticleRow;
  });
}

/**
 * Samples about `size` particles, in ranges spread through every partition that include its first and last particle.
 */
export function sampleOf({ partitions, count: total }: Simulation, size: number): IdRange[] {
  return partitions.flatMap(({ firstId, count }) => {
    const length = Math.ceil((size * count) / total / RANGES_PER_PARTITION);
    if (length * RANGES_PER_PARTITION >= count) return [{ firstId, count }];
    return Array.from({ length: RANGES_PER_PARTITION }, (_, range) => ({
      firstId: firstId + Math.floor(((count - length) * range) / (RANGES_PER_PARTITION - 1)),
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

/** The rows in which adaptive flights stop, for the first `limit` of each body. The scene must have no linked body. */
export async function finalRows(backend: Backend, scene: Scene, limit: number): Promise<ParticleRow[]> {
  const runner = await backend.ensembleRunner();
  const rows = [];
  for (const [bodyIndex, body] of scene.bodies.entries()) {
    const count = Math.min(bodySize(body), limit);
    if (count === 0) continue;
    const states = await runner.finalStates(scene, { bodyIndex, firstIndex: 0, count });
    rows.push(rowsOf({ ...states, firstId: particleCount(scene.bodies.slice(0, bodyIndex)) }));
  }
  return rows.flat();
}

/** A particle's row, with the rest of the state that its next step depends on. */
export type StepStart = ParticleRow & { inContact: boolean };

/** The flags that a checkpoint holds for a range within one body. */
async function readFlags(
  simulation: Simulation,
  precision: Precision,
  range: IdRange,
): Promise<ArrayLike<number>> {
  const { scene } = simulation;
  const { bodyIndex } = [...savedRanges(scene.bodies)].findLast(({ firstId }) => firstId <= range.firstId)!;
  const bytes = new ArrayBuffer(range.count * bytesPerParticle(scene, scene.bodies[bodyIndex]!, precision));
  const state = savedStateView(bytes, { ...range, bodyIndex }, scene, precision);
  await simulation.save(state);
  return state.flags;
}

export async function readStepStarts(
  { kind }: Backend,
  simulation: Simulation,
  ranges: readonly IdRange[],
): Promise<StepStart[]> {
  const rows = await readRows(simulation, ranges);
  const hasColliders = simulation.scene.colliders.length > 0;
  const saved = hasColliders
    ? await Promise.all(ranges.map((range) => readFlags(simulation, SAVED_PRECISION[kind], range)))
    : [];
  const flags = saved.flatMap((each) => Array.from(each));
  return rows.map((row, at) => Object.assign(row, { inContact: ((flags[at] ?? 0) & FLAGS.inContact) !== 0 }));
}

export function idsOf(rows: readonly ParticleRow[]): number[] {
  return rows.map(({ id }) => id);
}

export function separation(one: Vec3, other: Vec3): number {
  return one.distanceTo(other);
}
