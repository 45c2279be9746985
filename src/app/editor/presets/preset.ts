import type { Vector } from '../../../scene/fields.ts';
import type { Path } from '../../../scene/json-schema.ts';
import { sum } from '../../../scene/placement.ts';
import type { Scene } from '../../../scene/schema.ts';
import { snapped, type Site } from '../site.ts';

export interface Preset {
  list: Path;
  /** The force without which it cannot start. */
  requires?: string;
  /** The collisions that it switches on in a scene without any. */
  collisions?: Scene['collisions'];
  /** `detail` is 1 at first, and less if the scene's step is too long for so many links. */
  create(site: Site, detail: number): object;
}

export function rounded(value: number): number {
  return Number(value.toPrecision(2));
}

/** A vector that goes right and up by these fractions of the site's size, from the site or from `from`. */
export function offset({ at, size, right }: Site, across: number, up = 0, from = at): Vector {
  return sum(sum(from, right, across * size), [0, 0, up * size]).map((value) =>
    snapped(value, size),
  ) as Vector;
}
