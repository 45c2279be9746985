import { vec3d } from 'wgpu-matrix';
import type { Vector } from '../scene/fields.ts';
import type { Light } from '../scene/forces/definition.ts';

/** The key light's direction in a scene that has no Sun. */
const DEFAULT_KEY_LIGHT: Vector = [-0.64, 0.18, 0.747];

/** The unit vector toward the key light, which shades the solids. */
export function keyLightOf(lights: readonly Light[]): Vector {
  const key = lights.find(({ isKey }) => isKey);
  return key ? ([...vec3d.normalize(key.position)] as Vector) : DEFAULT_KEY_LIGHT;
}

export function lightColourOf({ isKey }: Light): string {
  return isKey ? '#ffc24d' : '#ff8fd8';
}
