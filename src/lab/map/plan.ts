import { InputError } from '../../core/errors.ts';
import {
  bodySize,
  hasFlights,
  definitionOf,
  isLinked,
  isListed,
  pinsOf,
  type Body,
} from '../../scene/bodies/index.ts';
import { requireNoCollisions } from '../../scene/collisions.ts';
import { childOf, type Path } from '../../scene/json-schema.ts';
import { LIMITS } from '../../scene/limits.ts';
import { parseScene } from '../../scene/parse.ts';
import type { Scene } from '../../scene/schema.ts';
import type { SceneGrid } from '../../simulation/ensemble.ts';
import { refuseEmitter, requireEnsembleScene } from '../run-ensemble.ts';
import { parameterOf, withValues } from '../parameter.ts';
import { dropRoundingNoise, type Axis } from '../ranges.ts';

export const MAX_MAP_SIZE = LIMITS.mapSide;

/** A map of `size` × `size` flights. The scene has one particle, and the axes' paths are in their full form. */
export interface MapPlan {
  scene: Scene;
  x: Axis;
  y: Axis;
  size: number;
}

/** The fields of a listed body that have an entry for each particle. */
const PER_PARTICLE_FIELDS = ['positions', 'velocities', 'mass'];

/** The index that the paths have at `depth`, if any has one. Two different indices are refused. */
function commonIndex(paths: readonly Path[], depth: number, what: string): number | undefined {
  const [first, ...others] = new Set(paths.flatMap((path) => path[depth] ?? []));
  if (others.length > 0)
    throw new InputError(
      `found paths into two ${what}; allowed: paths into one, since each pixel simulates a single particle`,
    );
  return first as number | undefined;
}

/**
 * The body cut down to one particle. Its random launch parameters are fixed, so that pixels differ only by the axes.
 */
function singleParticle(body: Body, index: number | undefined, keys: readonly unknown[]): object {
  if (isListed(body)) {
    const chosen = index ?? body.positions.findIndex((_, at) => !pinsOf(body).has(at));
    if (chosen < 0 || pinsOf(body).has(chosen))
      throw new InputError('found a pinned particle to map; allowed: one that can move');
    const { positions, velocities, mass } = body;
    const only = { positions: [positions[chosen]], velocities: [velocities?.[chosen] ?? [0, 0, 0]] };
    return { ...body, ...only, pinned: [], mass: Array.isArray(mass) ? mass[chosen] : mass };
  }
  return { ...body, ...definitionOf(body).fixedLaunch?.(body, keys), count: 1 };
}

/** Rewrites a path to point into the scene that holds only the `singleParticle`. */
function singleParticlePath(path: Path): Path {
  if (path[0] !== 'bodies') return path;
  const [, , key, ...rest] = path;
  if (key === 'mass') return ['bodies', 0, key];
  return ['bodies', 0, key!, ...(PER_PARTICLE_FIELDS.includes(String(key)) ? rest.with(0, 0) : rest)];
}

/** The value at the middle of a column or row. */
export function valueAlong({ from, to }: Axis, size: number, at: number): number {
  return dropRoundingNoise(from + ((to - from) * (at + 0.5)) / size);
}

/** Row 0 is at `y.from`. */
export function gridOf({ scene, x, y, size }: MapPlan): SceneGrid {
  const [xPath, yPath] = [parameterOf(scene, x.path).path, parameterOf(scene, y.path).path];
  return {
    columns: size,
    rows: size,
    sceneAt: (column, row) =>
      withValues(scene, [xPath, valueAlong(x, size, column)], [yPath, valueAlong(y, size, row)]),
  };
}

/**
 * Validates all input before anything runs. The map uses the body that its paths name, or else the first without links.
 */
export function planMap(original: Scene, x: Axis, y: Axis, size: number): MapPlan {
  if (!Number.isInteger(size) || size < 1 || size > MAX_MAP_SIZE)
    throw new InputError(`size: found ${size}; allowed: a whole number from 1 to ${MAX_MAP_SIZE}`);
  const paths = [x, y].map(({ path: text, from, to }) => {
    const { path, isInteger } = parameterOf(original, text);
    if (isInteger)
      throw new InputError(
        `${text}: found a field that takes only whole numbers, and a map's axes are continuous; allowed: any other numeric field. A sweep can vary it.`,
      );
    if (!(Math.abs(to - from) > 0 && Number.isFinite(to - from)))
      throw new InputError(`${text}: found the empty range ${from} to ${to}; allowed: two different numbers`);
    return path;
  });
  if (paths[0]!.join() === paths[1]!.join())
    throw new InputError(`${x.path}: found it on both axes; allowed: two different numbers of the scene`);

  const bodyPaths = paths.filter(([first]) => first === 'bodies');
  const bodyIndex =
    commonIndex(bodyPaths, 1, 'bodies') ??
    original.bodies.findIndex((each) => hasFlights(each) && bodySize(each) > 0);
  const body = original.bodies[bodyIndex];
  if (body) refuseEmitter(body, bodyIndex);
  else original.bodies.forEach(refuseEmitter);
  if (!body || isLinked(body))
    throw new InputError(
      'bodies: found no free particle to map; allowed: a body without links, since each pixel simulates a single particle',
    );
  requireNoCollisions(body, original, 'a map');
  const particle = commonIndex(
    bodyPaths.filter((path) => PER_PARTICLE_FIELDS.includes(String(path[2]))),
    3,
    'particles',
  );
  const scene = parseScene({
    ...original,
    collisions: undefined,
    bodies: [singleParticle(body, particle, paths.flat())],
    view: { ...original.view, compare: [] },
  });

  const [xPath, yPath] = paths.map((path) => singleParticlePath(path).join('.')) as [string, string];
  const plan = { scene, x: { ...x, path: xPath }, y: { ...y, path: yPath }, size };
  const grid = gridOf(plan);
  for (const column of [0, size - 1])
    for (const row of [0, size - 1]) requireEnsembleScene(grid.sceneAt(column, row));
  return plan;
}

/** The launch parameters that are normally random and that the map has fixed. */
export function fixedLaunchKeys({ scene, x, y }: MapPlan): string[] {
  return ['exits', 'azimuthDeg', 'headingDeg', 'face'].filter(
    (key) => childOf(scene.bodies[0], key) !== undefined && ![x.path, y.path].includes(`bodies.0.${key}`),
  );
}

/** Names the fixed launch parameters; empty if there are none. */
export function describeFixedLaunch(plan: MapPlan): string {
  const fixed = fixedLaunchKeys(plan).map((key) => `${key} = ${String(childOf(plan.scene.bodies[0], key))}`);
  return fixed.length > 0 ? `Every flight has ${fixed.join(', ')}` : '';
}
