import { builtInScene as catalogueScene, SCENE_NAMES } from '../scene/catalogue.ts';
import { withCount } from '../scene/edit.ts';
import { parseScene as parseDocument } from '../scene/parse.ts';
import type { Scene } from '../scene/schema.ts';
import { refuse, requireKeys, toJsonValue, toNumber } from './arguments.ts';

/** Validates a scene and fills in its defaults. Throws an `InputError` with a line for each problem. */
export function parseScene(document: unknown): Scene {
  return parseDocument(toJsonValue(document, []));
}

/** A new copy of a built-in scene, which you may change. Many have a million particles, unless you give a `count`. */
export function builtInScene(name: string, options: { count?: number | undefined } = {}): Scene {
  if (typeof name !== 'string') refuse('name', name, 'text, such as "orbits"');
  requireKeys('options', options, ['count']);
  const scene = catalogueScene(name);
  return options.count === undefined ? scene : withCount(scene, toNumber('options.count', options.count));
}

/** The names that `builtInScene` takes. */
export function builtInSceneNames(): string[] {
  return [...SCENE_NAMES];
}
