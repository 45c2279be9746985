import edgeJumps from './catalogue/edge-jumps.json';
import hooke from './catalogue/hooke.json';
import orbits from './catalogue/orbits.json';
import rope from './catalogue/rope.json';
import slope from './catalogue/slope.json';
import { InputError, suggestion } from './errors.ts';
import { parseScene } from './parse.ts';
import type { Scene } from './schema.ts';

const DOCUMENTS: Record<string, unknown> = { orbits, 'edge-jumps': edgeJumps, hooke, slope, rope };

export const SCENE_NAMES = Object.keys(DOCUMENTS);
export const DEFAULT_SCENE = 'orbits';

export function builtInScene(name: string): Scene {
  if (SCENE_NAMES.includes(name)) return parseScene(DOCUMENTS[name]);
  throw new InputError(
    `There is no built-in scene ${JSON.stringify(name)}.${suggestion(name, SCENE_NAMES)} Built in: ${SCENE_NAMES.join(', ')}`,
  );
}
