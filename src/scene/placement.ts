// Where a body, a collider or an attractor is, as far as its schema marks its positions.
import { vec3d } from 'wgpu-matrix';
import { replaced } from './edit.ts';
import type { Vector } from './fields.ts';
import { isInUse, schemaAt, valueAt, type FieldSchema, type Path } from './json-schema.ts';
import type { Scene } from './schema.ts';

/** A list of more points than this has no handle for each, and is sampled for its middle. */
const MAX_POINTS = 32;

export interface Placement {
  /** The middle of the entry, in m. */
  centre: Vector;
  /** The positions that can be moved one by one, such as a rope's ends. */
  points: { path: Path; position: Vector }[];
  /** The vectors that lead from its one point to another, such as a cloth's edges. */
  edges: { path: Path; vector: Vector }[];
  /** The radius of its shape, in m. That of a body's particles does not count. */
  radius: number | undefined;
  /** The vector that says which way it points, such as an emitter's velocity. */
  aim: { path: Path; vector: Vector } | undefined;
}

function fieldsOf(scene: Scene, entry: Path): { path: Path; schema: FieldSchema; value: unknown }[] {
  return Object.entries(schemaAt(scene, entry)?.properties ?? {}).flatMap(([key, schema]) => {
    const path = [...entry, key];
    return isInUse(schema, valueAt(scene, entry))
      ? { path, schema, value: valueAt(scene, path) ?? schema.default }
      : [];
  });
}

export function sum(one: ArrayLike<number>, other: ArrayLike<number>, factor = 1): Vector {
  return [0, 1, 2].map((axis) => one[axis]! + factor * other[axis]!) as Vector;
}

/** Undefined for an entry that has no position of its own, such as a body that starts on the strip or by formulas. */
export function placementOf(scene: Scene, entry: Path): Placement | undefined {
  const fields = fieldsOf(scene, entry);
  let isSampled = false;
  const points = fields.flatMap(({ path, schema, value }) => {
    if (!schema.isPoint) return [];
    if (schema.prefixItems) return { path, position: value as Vector };
    const list = value as Vector[];
    isSampled = list.length > MAX_POINTS;
    return Array.from({ length: Math.min(list.length, MAX_POINTS) }, (_, sample) => {
      const index = isSampled ? Math.floor((sample * list.length) / MAX_POINTS) : sample;
      return { path: [...path, index], position: list[index]! };
    });
  });
  if (points.length === 0) return undefined;
  const edges = fields
    .filter(({ schema }) => schema.isEdge)
    .map(({ path, value }) => ({ path, vector: value as Vector }));
  const total = points.reduce((found, { position }) => sum(found, position), [0, 0, 0] as Vector);
  const centre = edges.reduce((found, { vector }) => sum(found, vector, 0.5), [
    ...vec3d.divScalar(total, points.length),
  ] as Vector);
  const radius = fields.find(({ path, schema }) => path.at(-1) === 'radius' && !schema.advanced)?.value;
  const aimed = fields.find(({ schema }) => schema.isAim);
  const aim = aimed && { path: aimed.path, vector: aimed.value as Vector };
  return { aim, centre, points: isSampled ? [] : points, edges, radius: radius as number | undefined };
}

/** Rounding leaves a number that is as short as its two terms were. */
function shifted(position: Vector, offset: Vector): Vector {
  return sum(position, offset).map((value, axis) =>
    offset[axis] ? Number(value.toPrecision(14)) : position[axis]!,
  ) as Vector;
}

/** Moves every position of the entry by `offset`, in m. The result has yet to be parsed. */
export function translated(scene: Scene, entry: Path, offset: Vector): unknown {
  return fieldsOf(scene, entry).reduce<unknown>((document, { path, schema, value }) => {
    if (!schema.isPoint) return document;
    const moved = schema.prefixItems
      ? shifted(value as Vector, offset)
      : (value as Vector[]).map((each) => shifted(each, offset));
    return replaced(document, path, moved);
  }, scene);
}
