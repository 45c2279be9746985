// What the collision kernels know of the bodies: `Collisions` in shaders/collisions/bindings.wgsl, and the tables in `Grid`.
import { cached } from '../../core/cache.ts';
import { bitsOfFloat } from '../../core/float-bits.ts';
import {
  bodySize,
  inverseMassOf,
  islandSize,
  massOf,
  particleCount,
  radiusOf,
  topologyOf,
  type Body,
} from '../../scene/bodies/index.ts';
import { collidingBodies, leastRadiusOf } from '../../scene/collisions.ts';
import type { Scene } from '../../scene/schema.ts';
import type { UniformValues } from '../../scene/uniform-values.ts';
import { arrayLength } from '../constraints/method.ts';

/** With fewer buckets, a tag would not tell apart all the cells of the widest search. */
const MIN_BUCKETS = 2 ** 12;

/** For each particle the start of its row, and one more; then the rows, each with the later particles that it is linked to. */
function linkRows(body: Body, groups: number[][][]): Uint32Array {
  const size = bodySize(body);
  const keys = Float64Array.from(
    groups.flat(),
    (pair) => Math.min(...pair) * size + Math.max(...pair),
  ).sort();
  const rows = new Uint32Array(size + 1 + keys.length);
  for (const [at, key] of keys.entries()) {
    rows[Math.floor(key / size) + 1]!++;
    rows[size + 1 + at] = key % size;
  }
  rows[0] = size + 1;
  for (let index = 1; index <= size; index++) rows[index]! += rows[index - 1]!;
  return rows;
}

export function listsMasses({ mass }: Body): boolean {
  return typeof mass !== 'number';
}

export interface CollisionTables {
  uniforms: UniformValues;
  buckets: number;
  /** The words that follow the buckets. */
  words: Uint32Array<ArrayBuffer>;
}

export function collisionTablesOf(scene: Scene): CollisionTables {
  const bodies = collidingBodies(scene);
  const [count, leastRadius] = [particleCount(bodies), leastRadiusOf(scene)];
  const buckets = Math.max(MIN_BUCKETS, arrayLength(0.97 * count));
  const tables: [at: number, table: Uint32Array][] = [];
  let end = buckets;
  const append = (table: Uint32Array): number => {
    tables.push([end, table]);
    return (end += table.length) - table.length;
  };

  const levels: { radius: number }[] = [];
  for (const radius of bodies.map(radiusOf).toSorted((a, b) => b - a))
    if (!(2 * radius > (levels.at(-1)?.radius ?? Infinity))) levels.push({ radius });

  let firstIndex = 0;
  const entries = bodies.map((body) => {
    const [size, radius, topology] = [bodySize(body), radiusOf(body), topologyOf(body)];
    const pairs = topology?.listed?.pairs;
    const rows = pairs && cached(body, 'link rows', () => linkRows(body, pairs));
    const masses =
      listsMasses(body) &&
      Uint32Array.from({ length: size }, (_, index) => bitsOfFloat(1 / massOf(body, index)));
    return {
      firstIndex: (firstIndex += size) - size,
      radius,
      inverseMass: inverseMassOf(body),
      level: levels.findLastIndex((level) => level.radius >= radius),
      massesAt: masses ? append(masses) : 0,
      linksAt: rows ? append(rows.map((word, at) => (at <= size ? word + end : word))) : 0,
      columns: topology?.implicit ? (topology.sheet?.columns ?? 1) : 0,
      islandSize: islandSize(body),
    };
  });
  const words = new Uint32Array(end - buckets);
  for (const [at, table] of tables) words.set(table, at - buckets);
  // The search for a body takes a whole power of two of them.
  while (entries.length < arrayLength(bodies.length)) entries.push({ ...entries[0]!, firstIndex: count });

  const { restitution, staticFriction, kineticFriction } = scene.collisions!;
  return {
    buckets,
    words,
    uniforms: {
      material: { restitution, staticFriction: Math.max(staticFriction, kineticFriction), kineticFriction },
      leastRadius,
      count,
      levelCount: levels.length,
      buckets,
      bucketBits: Math.log2(buckets),
      levels,
      bodies: entries,
    },
  };
}
