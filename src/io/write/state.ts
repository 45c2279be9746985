import { bodySize, massOf, type Body } from '../../scene/bodies/index.ts';
import type { Scene } from '../../scene/schema.ts';
import { columnsFor } from '../../simulation/columns.ts';
import { emptySnapshot, type Snapshot } from '../../simulation/snapshot.ts';
import { cellsOfBodies } from './cells.ts';
import type { RowGroup, Attribute, ExportTable } from './table.ts';

/** The particles at one instant. They must stay as they are until they are written. */
export interface ParticleSource {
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

/** Where `mass` stands among the columns' own `file.order`. */
const MASS_ORDER = 8;

/** The columns of a table of particles. `everyColumn` includes those that say nothing about this scene's final state. */
export function particleAttributes(scene: Scene, block: Snapshot, everyColumn = false): Attribute[] {
  const { firstId, count } = block;
  const fields: [order: number, Attribute][] = [
    [0, { name: 'id', values: new Uint32Array(count).map((_, row) => firstId + row) }],
  ];
  for (const { name, file, presentIn, missingWhen } of columnsFor('snapshot')) {
    const values = block[name];
    if (!values || !file || !(everyColumn || (file.onlyIn?.(scene) ?? true))) continue;
    const optional = presentIn !== undefined || missingWhen === 'flying';
    fields.push([
      file.order,
      { name: file.name, components: file.components, labels: file.labels, values, optional },
    ]);
  }
  // Without the masses, the file would read back as other particles.
  if (scene.bodies.some(({ mass }) => mass !== 1))
    fields.push([MASS_ORDER, { name: 'mass', values: massesOf(scene.bodies, block) }]);
  return fields.toSorted(([a], [b]) => a - b).map(([, field]) => field);
}

export function stateTable(state: ParticleSource): ExportTable {
  const { scene, count } = state;
  return {
    rows: count,
    cells: cellsOfBodies(scene.bodies),
    async *rowGroups(): AsyncGenerator<RowGroup> {
      const blocks = count > 0 ? state.blocks() : [emptySnapshot({ firstId: 0, count }, 32, scene)];
      for await (const block of blocks)
        yield { rows: block.count, attributes: particleAttributes(scene, block) };
    },
  };
}
