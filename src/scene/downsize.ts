import type { Cloth } from './bodies/cloth.ts';
import { isGenerated, particleCount, type Body } from './bodies/index.ts';
import type { Rope } from './bodies/rope.ts';
import { withCount } from './edit.ts';
import type { Vector } from './fields.ts';
import { isLinked } from './constraints/index.ts';
import { parseScene } from './parse.ts';
import type { Scene } from './schema.ts';

function croppedRope(rope: Rope, most: number): Rope {
  const particles = Math.min(rope.particles, most);
  const share = (particles - 1) / (rope.particles - 1);
  const to = rope.from.map((value, axis) => value + share * (rope.to[axis]! - value)) as Vector;
  return share === 1
    ? rope
    : { ...rope, particles, to, pinned: rope.pinned.filter((pin) => pin < particles) };
}

function croppedCloth(cloth: Cloth, most: number): Cloth {
  if (cloth.columns * cloth.rows <= most) return cloth;
  const side = Math.max(2, Math.floor(Math.sqrt(most)));
  const [columns, rows] = [Math.min(cloth.columns, side), Math.min(cloth.rows, side)];
  return {
    ...cloth,
    columns,
    rows,
    across: cloth.across.map((value) => (value * (columns - 1)) / (cloth.columns - 1)) as Vector,
    down: cloth.down.map((value) => (value * (rows - 1)) / (cloth.rows - 1)) as Vector,
    pinned: cloth.pinned
      .filter((pin) => pin % cloth.columns < columns && pin < rows * cloth.columns)
      .map((pin) => Math.floor(pin / cloth.columns) * columns + (pin % cloth.columns)),
  };
}

/** Cuts each rope and cloth down to its first end or corner, of at most `most` particles. */
export function cropped(scene: Scene, most: number): Scene {
  const bodies = scene.bodies.map((body): Body => {
    if (body.type === 'rope') return croppedRope(body, most);
    return body.type === 'cloth' ? croppedCloth(body, most) : body;
  });
  return { ...scene, bodies };
}

/** Also shortens the generated bodies, to `most` particles in all. */
export function downsized(whole: Scene, most: number): Scene {
  const scene = cropped(whole, most);
  const generated = particleCount(scene.bodies.filter(isGenerated));
  return generated <= most ? scene : withCount(scene, particleCount(scene.bodies) - generated + most);
}

/** Empties the linked bodies. The others keep their indices, and so their starts. */
export function withoutLinkedBodies(scene: Scene): Scene {
  if (!scene.bodies.some(isLinked)) return scene;
  const bodies = scene.bodies.map((body) => (isLinked(body) ? { type: 'points', positions: [] } : body));
  return parseScene({ ...scene, bodies });
}
