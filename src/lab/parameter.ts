import { InputError, messageOf, suggestion } from '../core/errors.ts';
import { bodySize, isListed } from '../scene/bodies/index.ts';
import { replaced, resolvePath } from '../scene/edit.ts';
import { schemaAt, valueAt, type FieldSchema, type Path } from '../scene/json-schema.ts';
import { parseScene } from '../scene/parse.ts';
import type { Scene } from '../scene/schema.ts';

/** A number of a scene that can be varied. */
export interface Parameter {
  path: Path;
  /** With its unit, for an axis. */
  label: string;
  isInteger: boolean;
  /** The range worth exploring. */
  slider: [number, number] | undefined;
}

/** These stand for the field of the first body that has it. */
const SHORT_PATHS = ['azimuthDeg', 'headingDeg'];
/** Of a list, only so many entries are offered. Any other can still be named. */
const MOST_OFFERED = 8;

function isNumber(outline: FieldSchema | undefined): boolean {
  return (outline?.type === 'number' || outline?.type === 'integer') && outline.const === undefined;
}

/** Spells out the velocities of listed points that start at rest, so that a path can name one. */
function withVelocities(scene: Scene): Scene {
  const bodies = scene.bodies.map((body) =>
    isListed(body) && !body.velocities ? { ...body, velocities: body.positions.map(() => [0, 0, 0]) } : body,
  );
  return { ...scene, bodies } as Scene;
}

function parameterAt(scene: Scene, path: Path): Parameter {
  const outline = schemaAt(scene, path)!;
  const owner = path.slice(0, path.findLastIndex((key) => typeof key === 'string') + 1);
  const { title, unit, slider } = schemaAt(scene, owner)!;
  const axis = schemaAt(scene, path.slice(0, -1))?.prefixItems ? ` ${'xyz'[Number(path.at(-1))]}` : '';
  return {
    path,
    label: `${title}${axis}${unit ? ` (${unit})` : ''}`,
    isInteger: outline.type === 'integer',
    slider,
  };
}

function pathsUnder(scene: Scene, path: Path): Path[] {
  const [outline, value] = [schemaAt(scene, path), valueAt(scene, path)];
  if (isNumber(outline)) return [path];
  if (value === undefined || ['view', 'pinned', 'pairs'].includes(String(path.at(-1)))) return [];
  const keys = Array.isArray(value)
    ? [...value.slice(0, MOST_OFFERED).keys()]
    : Object.keys(outline?.properties ?? {});
  return keys.flatMap((key) => pathsUnder(scene, [...path, key]));
}

/** The numbers of the scene's physics. */
export function parametersOf(whole: Scene): Parameter[] {
  const scene = withVelocities(whole);
  return pathsUnder(scene, []).map((path) => parameterAt(scene, path));
}

function whatWouldWork(scene: Scene, text: string): string {
  const paths = parametersOf(scene).map(({ path }) => path.join('.'));
  const last = text.split('.').at(-1)!;
  const within = paths.filter((path) => path.startsWith(`${text}.`) || path.endsWith(`.${last}`));
  const hint = within.length > 0 ? '' : suggestion(text, paths);
  return `${hint} Numbers that can be varied: ${(within.length > 0 ? within : paths).join(', ')}`.trim();
}

export function parameterOf(whole: Scene, text: string): Parameter {
  const scene = withVelocities(whole);
  let path: Path;
  if (SHORT_PATHS.includes(text)) {
    const owner = scene.bodies.findIndex(
      (body, index) => bodySize(body) > 0 && schemaAt(scene, ['bodies', index, text]),
    );
    if (owner < 0) throw new InputError(`${text}: found no body that has it.\n${whatWouldWork(scene, text)}`);
    path = ['bodies', owner, text];
  } else {
    try {
      path = resolvePath(scene, text);
    } catch (error) {
      throw new InputError(`${messageOf(error)}\n${whatWouldWork(scene, text)}`);
    }
  }
  if (path[0] === 'view')
    throw new InputError(
      `${text}: found a part of the view, which changes no flight.\n${whatWouldWork(scene, '')}`,
    );
  if (!isNumber(schemaAt(scene, path)))
    throw new InputError(`${text}: found a field that is not a number.\n${whatWouldWork(scene, text)}`);
  return parameterAt(scene, path);
}

/** Checked once, after all are set. */
export function withValues(scene: Scene, ...settings: [Path, number][]): Scene {
  const base = settings.some(([path]) => path.includes('velocities')) ? withVelocities(scene) : scene;
  return parseScene(
    settings.reduce<unknown>((document, [path, value]) => replaced(document, path, value), base),
  );
}
