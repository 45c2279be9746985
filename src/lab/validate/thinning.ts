import type { Cloth } from '../../scene/bodies/cloth.ts';
import { isGenerated, particleCount, type Body } from '../../scene/bodies/index.ts';
import type { Rope } from '../../scene/bodies/rope.ts';
import { withCount } from '../../scene/edit.ts';
import type { Vector } from '../../scene/fields.ts';
import { isLinked } from '../../scene/links/linkage.ts';
import { parseScene } from '../../scene/parse.ts';
import type { Scene } from '../../scene/schema.ts';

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

/** Shortens the generated bodies, and cuts each rope and cloth down to its first end or corner. */
export function thinned(whole: Scene, most: number): Scene {
  const cropped = (body: Body): Body =>
    body.type === 'rope' ? croppedRope(body, most) : body.type === 'cloth' ? croppedCloth(body, most) : body;
  const scene = { ...whole, bodies: whole.bodies.map(cropped) };
  const generated = particleCount(scene.bodies.filter(isGenerated));
  return generated <= most ? scene : withCount(scene, particleCount(scene.bodies) - generated + most);
}

/** Empties the linked bodies. The others keep their indices, and so their starts. */
export function withoutLinkedBodies(scene: Scene): Scene {
  if (!scene.bodies.some(isLinked)) return scene;
  const bodies = scene.bodies.map((body) => (isLinked(body) ? { type: 'points', positions: [] } : body));
  return parseScene({ ...scene, bodies });
}
