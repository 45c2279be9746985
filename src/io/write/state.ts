import { EXITS } from '../../scene/bodies/exits.ts';
import { bodySize, exitOf, massOf, topologyOf, type Body } from '../../scene/bodies/index.ts';
import { canBreak } from '../../scene/constraints/topology.ts';
import { PLAIN_NAME } from '../../scene/fates.ts';
import type { Scene } from '../../scene/schema.ts';
import { columnsFor } from '../../simulation/columns.ts';
import { emptySnapshot, type Snapshot } from '../../simulation/snapshot.ts';
import { EXIT_GROUPS, exitGroupOf } from '../../simulation/statistics.ts';
import { cellsOfBodies } from './cells.ts';
import type { RowGroup, Attribute, CellBlock, ExportTable } from './table.ts';

/** The particles at one instant. The simulation must not change until they have been written. */
export interface ParticleSource {
  scene: Scene;
  count: number;
  /** Yields the particles in id order. A writer may call it several times. */
  blocks(): AsyncIterable<Snapshot> | Iterable<Snapshot>;
}

/** Fills an array with a value for each of a block's particles. */
function fromBodies<Values extends Float64Array | Uint32Array | Uint8Array>(
  values: Values,
  bodies: readonly Body[],
  { firstId, count }: Snapshot,
  valueOf: (body: Body, index: number, bodyIndex: number) => number,
): Values {
  let first = 0;
  for (const [bodyIndex, body] of bodies.entries()) {
    const end = first + bodySize(body);
    for (let id = Math.max(first, firstId); id < Math.min(end, firstId + count); id++)
      values[id - firstId] = valueOf(body, id - first, bodyIndex);
    first = end;
  }
  return values;
}

/** The attributes that the scene alone decides, each with its position among the `file.order` values of simulation/columns.ts. */
function bodyAttributes({ bodies }: Scene, block: Snapshot): [order: number, Attribute][] {
  const attributes: [number, Attribute][] = [];
  const { count } = block;
  // A table without masses reads back with a mass of 1 for every particle.
  if (bodies.some(({ mass }) => mass !== 1))
    attributes.push([
      8,
      { name: 'mass', values: fromBodies(new Float64Array(count), bodies, block, massOf) },
    ]);
  if (bodies.length > 1) {
    const labels = bodies.map(({ name = '' }, index) => (PLAIN_NAME.test(name) ? name : String(index)));
    const values = fromBodies(new Uint32Array(count), bodies, block, (_body, _index, bodyIndex) => bodyIndex);
    attributes.push([10, { name: 'body', labels, values }]);
  }
  if (bodies.some((body) => exitOf(body, 0))) {
    const values = fromBodies(new Uint8Array(count), bodies, block, (body, index) =>
      EXIT_GROUPS.indexOf(exitGroupOf(body, index)),
    );
    attributes.push([11, { name: 'exit', labels: [...EXITS, ''], values }]);
  }
  return attributes;
}

/**
 * The attributes of a block of particles, in file order. `everyColumn` adds those that `file.onlyIn` would leave out.
 */
export function particleAttributes(scene: Scene, block: Snapshot, everyColumn = false): Attribute[] {
  const { firstId, count } = block;
  const attributes: [order: number, Attribute][] = [
    [0, { name: 'id', values: new Uint32Array(count).map((_, row) => firstId + row) }],
    ...bodyAttributes(scene, block),
  ];
  for (const { name, file, presentIn, missingWhen } of columnsFor('snapshot')) {
    const values = block[name];
    if (!values || !file || !(everyColumn || (file.onlyIn?.(scene) ?? true))) continue;
    const optional = (presentIn !== undefined && !file.labels) || missingWhen === 'flying';
    attributes.push([
      file.order,
      { name: file.name, components: file.components, labels: file.labels?.(scene), values, optional },
    ]);
  }
  return attributes.toSorted(([a], [b]) => a - b).map(([, attribute]) => attribute);
}

export function stateTable(state: ParticleSource): ExportTable {
  const { scene, count } = state;
  return {
    rows: count,
    async cells(): Promise<CellBlock[]> {
      if (!scene.bodies.some((body) => canBreak(topologyOf(body)))) return cellsOfBodies(scene.bodies);
      const brokenLinks = new Uint32Array(count);
      for await (const block of state.blocks()) brokenLinks.set(block.brokenLinks!, block.firstId);
      return cellsOfBodies(scene.bodies, brokenLinks);
    },
    async *rowGroups(): AsyncGenerator<RowGroup> {
      const blocks = count > 0 ? state.blocks() : [emptySnapshot({ firstId: 0, count }, 32, scene)];
      for await (const block of blocks)
        yield { rows: block.count, attributes: particleAttributes(scene, block) };
    },
  };
}
