import type { Vector } from '../scene/fields.ts';
import type { SceneInput } from '../scene/schema.ts';

const [AROUND, RINGS] = [12, 6];
const CLOTH = {
  mass: 0.01,
  airDrag: 1,
  breakingStrain: 0.1,
  stretch: { springConstant: 60, damping: 0.05, innerFriction: 0.02 },
  shear: { springConstant: 5, damping: 0.01 },
  bend: { springConstant: 2, innerFriction: 0.01 },
  velocity: [0.5, 1, -2] as Vector,
};

/** An uneven cone of quads and triangles, whose apex has more links than a cloth's particle. */
function cone(): { vertices: Vector[]; faces: number[][] } {
  const vertices = Array.from({ length: AROUND * RINGS }, (_, at): Vector => {
    const [angle, depth] = [
      (2 * Math.PI * at) / AROUND,
      0.15 * (1 + Math.floor(at / AROUND)) + 0.02 * Math.sin(5 * at),
    ];
    return [0.6 * depth * Math.cos(angle), 0.6 * depth * Math.sin(angle), -depth];
  });
  const faces = vertices.flatMap((_, at) => {
    const next = at + 1 - (at % AROUND === AROUND - 1 ? AROUND : 0);
    if (at < AROUND) return [[at, next, vertices.length]];
    const [above, aboveNext] = [at - AROUND, next - AROUND];
    return at % 3
      ? [[at, next, aboveNext, above]]
      : [
          [at, next, above],
          [next, aboveNext, above],
        ];
  });
  return { vertices: [...vertices, [0, 0, 0]], faces };
}

/** A mesh, a cloth and a rope that are thrown hard enough to break some of their links within 0.1 s. */
export const TEARING_BODIES: SceneInput['bodies'] = [
  { type: 'mesh', ...cone(), ...CLOTH, position: [-2, 0, 1], pinned: [3, 30, 68] },
  { type: 'cloth', columns: 9, rows: 7, ...CLOTH, down: [0, 0.3, -0.8], pinned: [0, 8, 31] },
  {
    type: 'rope',
    particles: 20,
    from: [2, 0, 0],
    to: [2.5, 0, -1],
    springConstant: 60,
    mass: 0.01,
    breakingStrain: 0.2,
    pinned: [0],
    velocity: [0, 1, -2],
  },
];
