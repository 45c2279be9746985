import type { SceneInput } from '../scene/schema.ts';

const SIDE = 9;
const SURFACE = { staticFriction: 0.4, kineticFriction: 0.3, restitution: 0.4 };

/** A square of hills and hollows, 8 m wide. */
function hills(): { vertices: [number, number, number][]; faces: number[][] } {
  const vertices = Array.from({ length: SIDE ** 2 }, (_, index): [number, number, number] => {
    const [x, y] = [(index % SIDE) - 4, Math.floor(index / SIDE) - 4];
    return [x, y, 0.4 * Math.sin(1.3 * x) * Math.cos(y)];
  });
  const corners = [...vertices.keys()].filter(
    (index) => index % SIDE < SIDE - 1 && index < SIDE * (SIDE - 1),
  );
  return { vertices, faces: corners.map((first) => [first, first + 1, first + SIDE + 1, first + SIDE]) };
}

/** Balls fall on a solid strip, on a mesh that rocks and turns in its hole, and on a capsule that sweeps above both. */
export function solidsScene(): Omit<SceneInput, 'version'> {
  const keyframes = [0, -1, 1].map((y, time) => ({ time, offset: [0, y, 0] as [number, number, number] }));
  return {
    forces: {
      mobius: { gm: 5, radius: 9, halfWidth: 2.5, contactHeight: 0.1, surfaceDrag: 0.5 },
      gravity: {},
    },
    colliders: [
      { type: 'strip', thickness: 0.3, ...SURFACE },
      { type: 'mesh', ...hills(), ...SURFACE, motion: { rotationDeg: ['8*sin(2*t)', 0, '30*t'] } },
      {
        type: 'capsule',
        from: [-9, 0, 3.5],
        to: [-1, 0, 3.5],
        radius: 0.5,
        ...SURFACE,
        motion: { keyframes, rotationDeg: [0, 0, '60*t'] },
      },
    ],
    bodies: [
      {
        type: 'gun',
        count: 120,
        position: [-5, 0, 5],
        speed: 4,
        speedSpread: 1,
        elevationDeg: 90,
        spreadDeg: 80,
        particleRadius: 0.1,
        rolls: true,
      },
    ],
    fates: { after: 'continue' },
  };
}
