import { InputError, messageOf, suggestion } from '../core/errors.ts';
import { bodySize, isListed } from '../scene/bodies/index.ts';
import { replaced, resolvePath } from '../scene/edit.ts';
import { schemaAt, valueAt, type FieldSchema, type Path } from '../scene/json-schema.ts';
import { parseScene } from '../scene/parse.ts';
import type { Scene } from '../scene/schema.ts';
import { dropRoundingNoise } from './ranges.ts';

/** A numeric field of a scene, which a sweep or a map can vary. */
export interface Parameter {
  path: Path;
  /** The field's title and unit, to label a plot's axis. */
  label: string;
  isInteger: boolean;
  /** The range worth exploring. */
  slider: [number, number] | undefined;
}

/** Each of these paths is short for that field of the first body that has it. */
const SHORT_PATHS = ['azimuthDeg', 'headingDeg'];
/** Menus and hints offer only this many entries of a list. A typed path can still name any other. */
const MAX_LISTED_ENTRIES = 8;

function isNumber(schema: FieldSchema | undefined): boolean {
  return (schema?.type === 'number' || schema?.type === 'integer') && schema.const === undefined;
}

/** Spells out the velocities of listed points that start at rest, so that a path can name one. */
function withVelocities(scene: Scene): Scene {
  const bodies = scene.bodies.map((body) =>
    isListed(body) && !body.velocities ? { ...body, velocities: body.positions.map(() => [0, 0, 0]) } : body,
  );
  return { ...scene, bodies } as Scene;
}

function parameterAt(scene: Scene, path: Path): Parameter {
  const schema = schemaAt(scene, path)!;
  const owner = path.slice(0, path.findLastIndex((key) => typeof key === 'string') + 1);
  const { title, unit, slider } = schemaAt(scene, owner)!;
  const axis = schemaAt(scene, path.slice(0, -1))?.prefixItems ? ` ${'xyz'[Number(path.at(-1))]}` : '';
  const group = path.at(-2);
  const spread =
    typeof group === 'string' && group.endsWith('Spread')
      ? `, ${schemaAt(scene, path.slice(0, -1))!.title!.toLowerCase()}`
      : '';
  // A parameter that is drawn uniformly is worth exploring over the range of its draws.
  const [value, halfWidth] = [path, group === 'parameters' ? path.with(-2, 'uniformSpread') : []].map(
    (each) => Number(valueAt(scene, each)),
  );
  return {
    path,
    label: `${title}${axis}${spread}${unit ? ` (${unit})` : ''}`,
    isInteger: schema.type === 'integer',
    slider: halfWidth
      ? [dropRoundingNoise(value! - halfWidth), dropRoundingNoise(value! + halfWidth)]
      : slider,
  };
}

function pathsUnder(scene: Scene, path: Path): Path[] {
  const [schema, value] = [schemaAt(scene, path), valueAt(scene, path)];
  if (isNumber(schema)) return [path];
  if (value === undefined || ['view', 'pinned', 'pairs'].includes(String(path.at(-1)))) return [];
  const keys = Array.isArray(value)
    ? [...value.slice(0, MAX_LISTED_ENTRIES).keys()]
    : Object.keys(schema?.properties ?? {});
  return keys.flatMap((key) => pathsUnder(scene, [...path, key]));
}

/** Every numeric field that affects the physics. */
export function parametersOf(original: Scene): Parameter[] {
  const scene = withVelocities(original);
  return pathsUnder(scene, []).map((path) => parameterAt(scene, path));
}

function pathHint(scene: Scene, text: string): string {
  const paths = parametersOf(scene).map(({ path }) => path.join('.'));
  const last = text.split('.').at(-1)!;
  const matching = paths.filter((path) => path.startsWith(`${text}.`) || path.endsWith(`.${last}`));
  const hint = matching.length > 0 ? '' : suggestion(text, paths);
  return `${hint} Numbers that can be varied: ${(matching.length > 0 ? matching : paths).join(', ')}`.trim();
}

export function parameterOf(original: Scene, text: string): Parameter {
  const scene = withVelocities(original);
  let path: Path;
  if (SHORT_PATHS.includes(text)) {
    const owner = scene.bodies.findIndex(
      (body, index) => bodySize(body) > 0 && schemaAt(scene, ['bodies', index, text]),
    );
    if (owner < 0) throw new InputError(`${text}: found no body that has it.\n${pathHint(scene, text)}`);
    path = ['bodies', owner, text];
  } else {
    try {
      path = resolvePath(scene, text);
    } catch (error) {
      throw new InputError(`${messageOf(error)}\n${pathHint(scene, text)}`);
    }
  }
  if (path[0] === 'view')
    throw new InputError(`${text}: found a view setting, which changes no flight.\n${pathHint(scene, '')}`);
  if (!isNumber(schemaAt(scene, path)))
    throw new InputError(`${text}: found a field that is not a number.\n${pathHint(scene, text)}`);
  return parameterAt(scene, path);
}

/** A copy of the scene with these values. It is validated once, after all are set. */
export function withValues(scene: Scene, ...settings: [Path, number][]): Scene {
  const base = settings.some(([path]) => path.includes('velocities')) ? withVelocities(scene) : scene;
  return parseScene(
    settings.reduce<unknown>((document, [path, value]) => replaced(document, path, value), base),
  );
}
