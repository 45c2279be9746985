import { InputError } from '../../core/errors.ts';
import { bodySize, definitionOf, isLinked, isListed, pinsOf, type Body } from '../../scene/bodies/index.ts';
import { childOf, type Path } from '../../scene/json-schema.ts';
import { LIMITS } from '../../scene/limits.ts';
import { parseScene } from '../../scene/parse.ts';
import type { Scene } from '../../scene/schema.ts';
import type { SceneGrid } from '../../simulation/ensemble.ts';
import { requireEnsembleScene } from '../run-ensemble.ts';
import { parameterOf, withValues } from '../parameter.ts';
import { dropRoundingNoise, type Axis } from '../ranges.ts';

export const MAX_MAP_SIZE = LIMITS.mapSide;

/** The scene has one particle, and the axes' paths are in their full form. */
export interface MapPlan {
  scene: Scene;
  x: Axis;
  y: Axis;
  size: number;
}

const LISTS = ['positions', 'velocities', 'mass'];

/** The one thing that both paths name at `depth`, if they name any. */
function named(paths: readonly Path[], depth: number, what: string): number | undefined {
  const [first, ...others] = new Set(paths.flatMap((path) => path[depth] ?? []));
  if (others.length > 0)
    throw new InputError(`found paths into two ${what}; allowed: one, as a pixel is one flight`);
  return first as number | undefined;
}

/** One particle of the body. What a launch leaves to chance is fixed, so that only the axes differ. */
function loneParticle(body: Body, index: number | undefined, keys: readonly unknown[]): object {
  if (isListed(body)) {
    const chosen = index ?? body.positions.findIndex((_, at) => !pinsOf(body).has(at));
    if (chosen < 0 || pinsOf(body).has(chosen))
      throw new InputError('found a pinned particle to fly; allowed: one that can move');
    const { positions, velocities, mass } = body;
    const only = { positions: [positions[chosen]], velocities: [velocities?.[chosen] ?? [0, 0, 0]] };
    return { ...body, ...only, pinned: [], mass: Array.isArray(mass) ? mass[chosen] : mass };
  }
  return { ...body, ...definitionOf(body).fixedLaunch?.(body, keys), count: 1 };
}

function intoLoneScene(path: Path): Path {
  if (path[0] !== 'bodies') return path;
  const [, , key, ...rest] = path;
  if (key === 'mass') return ['bodies', 0, key];
  return ['bodies', 0, key!, ...(LISTS.includes(String(key)) ? rest.with(0, 0) : rest)];
}

/** The value at the middle of a column or row. */
export function valueAlong({ from, to }: Axis, size: number, at: number): number {
  return dropRoundingNoise(from + ((to - from) * (at + 0.5)) / size);
}

/** Row 0 is at `y.from`. */
export function gridOf({ scene, x, y, size }: MapPlan): SceneGrid {
  const [across, up] = [parameterOf(scene, x.path).path, parameterOf(scene, y.path).path];
  return {
    columns: size,
    rows: size,
    sceneAt: (column, row) =>
      withValues(scene, [across, valueAlong(x, size, column)], [up, valueAlong(y, size, row)]),
  };
}

/** Checks everything before any flight. The map flies the body that its paths name, or else the first that it can. */
export function planMap(whole: Scene, x: Axis, y: Axis, size: number): MapPlan {
  if (!Number.isInteger(size) || size < 1 || size > MAX_MAP_SIZE)
    throw new InputError(`size: found ${size}; allowed: a whole number from 1 to ${MAX_MAP_SIZE}`);
  const paths = [x, y].map(({ path: text, from, to }) => {
    const { path, isInteger: isWhole } = parameterOf(whole, text);
    if (isWhole)
      throw new InputError(
        `${text}: found a whole number, which a map cannot vary smoothly; allowed: any other number. A sweep can vary it.`,
      );
    if (!(Math.abs(to - from) > 0 && Number.isFinite(to - from)))
      throw new InputError(`${text}: found the empty range ${from} to ${to}; allowed: two different numbers`);
    return path;
  });
  if (paths[0]!.join() === paths[1]!.join())
    throw new InputError(`${x.path}: found it on both axes; allowed: two different numbers of the scene`);

  const intoBodies = paths.filter(([first]) => first === 'bodies');
  const bodyIndex =
    named(intoBodies, 1, 'bodies') ?? whole.bodies.findIndex((each) => !isLinked(each) && bodySize(each) > 0);
  const body = whole.bodies[bodyIndex];
  if (!body || isLinked(body))
    throw new InputError(
      'bodies: found no free particle to fly; allowed: a body without links, as a pixel is one flight',
    );
  const particle = named(
    intoBodies.filter((path) => LISTS.includes(String(path[2]))),
    3,
    'particles',
  );
  const scene = parseScene({
    ...whole,
    bodies: [loneParticle(body, particle, paths.flat())],
    view: { ...whole.view, compare: [] },
  });

  const [across, up] = paths.map((path) => intoLoneScene(path).join('.')) as [string, string];
  const plan = { scene, x: { ...x, path: across }, y: { ...y, path: up }, size };
  const grid = gridOf(plan);
  for (const column of [0, size - 1])
    for (const row of [0, size - 1]) requireEnsembleScene(grid.sceneAt(column, row));
  return plan;
}

/** What the map holds fixed about a launch that is otherwise random; empty if there is nothing. */
export function describeFixedLaunch({ scene, x, y }: MapPlan): string {
  const fixed = ['exits', 'azimuthDeg', 'headingDeg', 'face'].flatMap((key) => {
    const value = childOf(scene.bodies[0], key) as string[] | number | string | undefined;
    const varies = [x.path, y.path].includes(`bodies.0.${key}`);
    return value === undefined || varies ? [] : `${key} = ${value.toString()}`;
  });
  return fixed.length > 0 ? `Every flight has ${fixed.join(', ')}` : '';
}
