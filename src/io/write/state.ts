import { bodySize, massOf, type Body } from '../../scene/bodies/index.ts';
import type { Scene } from '../../scene/schema.ts';
import { columnsFor } from '../../simulation/columns.ts';
import { emptySnapshot, type Snapshot } from '../../simulation/snapshot.ts';
import { cellsOfBodies } from './cells.ts';
import type { RowGroup, Attribute, ExportTable } from './table.ts';

/** The particles at one instant. The simulation must not change until they have been written. */
export interface ParticleSource {
  scene: Scene;
  count: number;
  /** Yields the particles in id order. A writer may call it several times. */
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

/** The position of `mass` among the `file.order` values of simulation/columns.ts. */
const MASS_ORDER = 8;

/**
 * The attributes of a block of particles, in file order. `everyColumn` adds those that `file.onlyIn` would leave out.
 */
export function particleAttributes(scene: Scene, block: Snapshot, everyColumn = false): Attribute[] {
  const { firstId, count } = block;
  const attributes: [order: number, Attribute][] = [
    [0, { name: 'id', values: new Uint32Array(count).map((_, row) => firstId + row) }],
  ];
  for (const { name, file, presentIn, missingWhen } of columnsFor('snapshot')) {
    const values = block[name];
    if (!values || !file || !(everyColumn || (file.onlyIn?.(scene) ?? true))) continue;
    const optional = presentIn !== undefined || missingWhen === 'flying';
    attributes.push([
      file.order,
      { name: file.name, components: file.components, labels: file.labels, values, optional },
    ]);
  }
  // A table without masses reads back with a mass of 1 for every particle.
  if (scene.bodies.some(({ mass }) => mass !== 1))
    attributes.push([MASS_ORDER, { name: 'mass', values: massesOf(scene.bodies, block) }]);
  return attributes.toSorted(([a], [b]) => a - b).map(([, attribute]) => attribute);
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
