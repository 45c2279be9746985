import { placementOf } from '../../../scene/placement.ts';
import { snapped } from '../site.ts';
import { bowl } from './meshes.ts';
import { offset, rounded, type Preset } from './preset.ts';

const COLLIDERS = ['colliders'];
const SURFACE = { staticFriction: 0.4, kineticFriction: 0.3, restitution: 0.5 };

/** A preset for a mesh of the user's, which keeps the size and the place that its file gives it. */
export function meshPreset(mesh: object): Preset {
  return { list: COLLIDERS, create: () => ({ type: 'mesh', ...mesh, ...SURFACE }) };
}

export const COLLIDER_PRESETS: Record<string, Preset> = {
  Floor: {
    list: COLLIDERS,
    create({ scene, size }) {
      const [x, y, z] = scene.view.camera.target;
      // The floor goes under the bodies' starts, so that it throws none of them up.
      const heights = scene.bodies.flatMap((_, index) => {
        const { points = [], edges = [] } = placementOf(scene, ['bodies', index]) ?? {};
        return points.map(({ position }) =>
          edges.reduce((low, { vector }) => low + Math.min(vector[2], 0), position[2]),
        );
      });
      const height = heights.reduce((lowest, each) => Math.min(lowest, each - 0.2 * size), z - 0.55 * size);
      return { type: 'plane', point: [x, y, height].map((value) => snapped(value, size)), ...SURFACE };
    },
  },
  Sphere: {
    list: COLLIDERS,
    create: ({ at, size }) => ({ type: 'sphere', center: at, radius: rounded(0.16 * size), ...SURFACE }),
  },
  Capsule: {
    list: COLLIDERS,
    create: (site) => ({
      type: 'capsule',
      from: offset(site, -0.22),
      to: offset(site, 0.22),
      radius: rounded(0.06 * site.size),
      ...SURFACE,
    }),
  },
  Box: {
    list: COLLIDERS,
    create: ({ at, size }) => ({
      type: 'box',
      center: at,
      size: [0.36, 0.28, 0.16].map((edge) => rounded(edge * size)),
      ...SURFACE,
    }),
  },
  Bowl: {
    list: COLLIDERS,
    create: ({ at, size }) => ({
      type: 'mesh',
      ...bowl(),
      position: at,
      scale: rounded(0.25 * size),
      ...SURFACE,
    }),
  },
  'Solid strip': {
    list: COLLIDERS,
    requires: 'mobius',
    create({ scene }) {
      const { contactHeight, halfWidth } = scene.forces.mobius!;
      return { type: 'strip', thickness: 2 * contactHeight || rounded(0.04 * halfWidth), ...SURFACE };
    },
  },
};
