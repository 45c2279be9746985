import { bodySize, massOf, type Body } from '../../scene/bodies/index.ts';
import type { Scene } from '../../scene/schema.ts';
import { FATES } from '../../simulation/fates.ts';
import { emptySnapshot, type Snapshot } from '../../simulation/snapshot.ts';
import { cellsOfBodies } from './cells.ts';
import type { Batch, Field, Table } from './table.ts';

/** The particles at one instant. They must stay as they are until they are written. */
export interface State {
  scene: Scene;
  count: number;
  /** In id order. A format may ask several times. */
  blocks(): AsyncIterable<Snapshot> | Iterable<Snapshot>;
}

function massesOf(bodies: readonly Body[], { firstId, count }: Snapshot): Float64Array {
  const masses = new Float64Array(count);
  let first = 0;
  for (const body of bodies) {
    const end = first + bodySize(body);
    for (let id = Math.max(first, firstId); id < Math.min(end, firstId + count); id++)
      masses[id - firstId] = massOf(body, id - first);
    first = end;
  }
  return masses;
}

/** Where particles respawn, only `life` tells that a row's place is not that of its fate. */
export function stateFields(
  { bodies, fates }: Scene,
  block: Snapshot,
  withLife = fates?.after === 'respawn',
): Field[] {
  const { firstId, count, orientation } = block;
  return [
    { name: 'id', values: new Uint32Array(count).map((_, row) => firstId + row) },
    { name: 'position', lanes: ['x', 'y', 'z'], values: block.position },
    { name: 'velocity', lanes: ['vx', 'vy', 'vz'], values: block.velocity },
    { name: 'fate', values: block.fate, words: FATES },
    { name: 'fate_time', values: block.fateTime, optional: true },
    ...(orientation
      ? [{ name: 'orientation', lanes: ['qx', 'qy', 'qz', 'qw'], values: orientation, optional: true }]
      : []),
    { name: 'max_distance', values: block.maxDistance },
    { name: 'turns', values: block.turns },
    // Without them, the file would read back as other particles.
    ...(bodies.some(({ mass }) => mass !== 1) ? [{ name: 'mass', values: massesOf(bodies, block) }] : []),
    ...(withLife ? [{ name: 'life', values: block.life }] : []),
  ];
}

export function stateTable(state: State): Table {
  const { scene, count } = state;
  return {
    rows: count,
    cells: cellsOfBodies(scene.bodies),
    async *batches(): AsyncGenerator<Batch> {
      const blocks =
        count > 0 ? state.blocks() : [emptySnapshot({ firstId: 0, count }, Float32Array, scene.bodies)];
      for await (const block of blocks) yield { rows: block.count, fields: stateFields(scene, block) };
    },
  };
}
