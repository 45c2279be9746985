import { InputError, suggestion } from '../core/errors.ts';
import { parseScene } from './parse.ts';
import type { Scene } from './schema.ts';

const DOCUMENTS = import.meta.glob<unknown>('./catalogue/*.json', { eager: true, import: 'default' });

/** In the order in which they are offered. */
export const SCENE_NAMES = [
  'orbits',
  'edge-jumps',
  'compare',
  'hooke',
  'jetpack',
  'cosmic-speeds',
  'ways',
  'lap',
  'chaos',
  'henon-heiles',
  'three-body',
  'galaxy',
  'dipole',
  'swarm',
  'ring',
  'sand',
  'drape',
  'flag',
  'tear',
  'rope',
  'artillery',
  'table',
  'billiards',
  'slope',
  'tethers',
  'spring',
  'throw',
  'drop',
  'constant-velocity',
];

export function builtInScene(name: string): Scene {
  if (SCENE_NAMES.includes(name)) return parseScene(DOCUMENTS[`./catalogue/${name}.json`]);
  throw new InputError(
    `There is no built-in scene ${JSON.stringify(name)}.${suggestion(name, SCENE_NAMES)} Built in: ${SCENE_NAMES.join(', ')}`,
  );
}
