import { vec3d } from 'wgpu-matrix';
import { bearingOf, directionOf } from '../../../scene/bodies/gun.ts';
import { forceContextOf } from '../../../scene/forces/index.ts';
import { sum } from '../../../scene/placement.ts';
import { snapped, type Site } from '../site.ts';
import { flaredTube } from './meshes.ts';
import { offset, rounded, type Preset } from './preset.ts';

const BODIES = ['bodies'];
/** A colliding particle costs some thirty times what a free one does. */
const MAX_GRAINS = 3000;

/** The azimuth across the picture, toward its middle. */
function azimuthInward({ scene, at, right, size }: Site): number {
  const sign = vec3d.dot(sum(at, scene.view.camera.target, -1), right) > 0.1 * size ? -1 : 1;
  return Math.round(bearingOf(sum([0, 0, 0], right, sign)).azimuthDeg) + 0;
}

/** A tilted ring in orbit if the scene has a central mass and the picture has room for one, and otherwise a burst from the site. */
function launch({ scene, at, size, speed, count }: Site): object {
  const [{ centralGm }, thickness] = [forceContextOf(scene.forces, scene.dt), rounded(0.03 * size)];
  const offCentre = Math.hypot(...scene.view.camera.target);
  const radius = rounded(Math.max(0.8 * size - offCentre, 1.8 * (scene.forces.mobius?.radius ?? 0)));
  if (centralGm > 0 && !scene.forces.gravity && offCentre < size / 2 && radius < 1.3 * size) {
    return {
      count,
      shape: 'ring',
      radius,
      thickness,
      speedSpread: 0.02,
      tiltDeg: (35 * scene.bodies.length) % 90 || 50,
    };
  }
  const mean = rounded(0.15 * speed);
  return {
    count,
    shape: 'shell',
    center: at,
    radius: rounded(0.15 * size),
    thickness,
    speedUnit: 'm/s',
    speed: mean,
    speedSpread: rounded(mean / 4),
    climbDeg: 30,
  };
}

export const BODY_PRESETS: Record<string, Preset> = {
  Ball: {
    list: BODIES,
    create: ({ at, size }) => ({
      type: 'points',
      positions: [at],
      radius: rounded(0.06 * size),
      rolls: true,
    }),
  },
  Pendulum: {
    list: BODIES,
    create: (site) => ({
      type: 'points',
      positions: [offset(site, -0.1, 0.15), offset(site, 0.2, -0.05)],
      pinned: [0],
      links: [{ pairs: [[0, 1]] }],
    }),
  },
  Rope: {
    list: BODIES,
    create: (site, detail) => ({
      type: 'rope',
      particles: 24 * detail,
      from: offset(site, -0.25, 0.1),
      to: offset(site, 0.25, 0),
      pinned: [0],
      radius: rounded(0.005 * site.size),
    }),
  },
  Cloth: {
    list: BODIES,
    create(site, detail) {
      const [x, y] = offset(site, 0.5, 0, [0, 0, 0]);
      const links = { springConstant: rounded((0.05 * detail ** 3) / site.scene.dt ** 2) };
      return {
        type: 'cloth',
        columns: 24 * detail,
        rows: 24 * detail,
        corner: offset(site, -0.25, 0.2),
        across: [x, y, 0],
        // It starts off the vertical, toward the camera, so that it swings.
        down: [0.6 * y, -0.6 * x, -0.4 * site.size].map((value) => snapped(value, site.size)),
        pinnedAt: ['top-left', 'top-right'],
        radius: rounded(0.008 * site.size),
        shear: links,
        bend: links,
      };
    },
  },
  Skirt: {
    list: BODIES,
    create(site, detail) {
      const [around, rings] = [40 * detail, 16 * detail];
      const links = { springConstant: rounded((0.01 * detail ** 3) / site.scene.dt ** 2) };
      return {
        type: 'mesh',
        ...flaredTube(around, rings),
        scale: rounded(0.4 * site.size),
        position: offset(site, 0, 0.2),
        pinnedAt: ['top'],
        radius: rounded(0.008 * site.size),
        shear: links,
        bend: links,
      };
    },
  },
  Cloud: { list: BODIES, create: (site) => ({ type: 'cloud', ...launch(site) }) },
  Ropes: {
    list: BODIES,
    create: (site, detail) => ({
      type: 'ropes',
      ...launch(site),
      count: 16 * Math.ceil(site.count / 200),
      particlesPerRope: 16 * detail,
      length: rounded(0.12 * site.size),
    }),
  },
  Gun: {
    list: BODIES,
    create: (site) => ({
      type: 'gun',
      count: site.count,
      position: site.at,
      speed: rounded(0.6 * site.speed),
      speedSpread: rounded(0.05 * site.speed),
      azimuthDeg: azimuthInward(site),
      spreadDeg: 6,
    }),
  },
  Emitter: {
    list: BODIES,
    create(site) {
      const { at, size, speed, count } = site;
      const lifetime = rounded((4 * size) / speed);
      const direction = directionOf({ azimuthDeg: azimuthInward(site), elevationDeg: 60 });
      return {
        type: 'emitter',
        rate: rounded(count / lifetime),
        lifetime,
        position: at,
        radius: rounded(0.04 * size),
        velocity: direction.map((part) => snapped(0.7 * speed * part, speed)),
        spreadDeg: 8,
        speedSpread: rounded(0.04 * speed),
      };
    },
  },
  Sand: {
    list: BODIES,
    collisions: { restitution: 0.1, staticFriction: 0.6, kineticFriction: 0.5 },
    create({ scene, at, size, speed, count }) {
      // A grain must not move by more than its radius in a step.
      const radius = rounded(Math.max(0.012 * size, 2 * speed * scene.dt));
      const rate = rounded((0.5 * speed) / radius);
      return {
        type: 'emitter',
        rate,
        lifetime: rounded(Math.min(count, MAX_GRAINS) / rate),
        position: at,
        radius: rounded(4 * radius),
        velocity: [0, 0, -rounded(0.4 * speed)],
        spreadDeg: 2,
        particleRadius: radius,
      };
    },
  },
  'Edge jumps': {
    list: BODIES,
    requires: 'mobius',
    create: ({ count }) => ({ type: 'edge-launch', count, spreadDeg: 2 }),
  },
  'Surface jumps': {
    list: BODIES,
    requires: 'mobius',
    create: ({ count }) => ({ type: 'surface-jump', count }),
  },
  Formula: {
    list: BODIES,
    create: ({ at: [x, y, z], size, count }) => ({
      type: 'formula',
      count,
      position: ['x0 + a*cos(20*u)', 'y0 + a*sin(20*u)', 'z0 + 2*a*u'],
      parameters: { x0: x, y0: y, z0: z, a: rounded(0.1 * size), u: 0 },
      uniformSpread: { u: 1 },
    }),
  },
};
