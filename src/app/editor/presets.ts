// What the Add menu offers.
import { vec3d } from 'wgpu-matrix';
import { bearingOf, directionOf } from '../../scene/bodies/gun.ts';
import { isLinked } from '../../scene/bodies/index.ts';
import { withEntry } from '../../scene/entries.ts';
import type { Vector } from '../../scene/fields.ts';
import { forceContextOf } from '../../scene/forces/index.ts';
import type { Path } from '../../scene/json-schema.ts';
import { placementOf, sum } from '../../scene/placement.ts';
import type { Scene } from '../../scene/schema.ts';
import { diagnoseScene } from '../../scene/warnings/index.ts';
import { siteIn, snapped, type Site } from './site.ts';

/** A colliding particle costs some thirty times what a free one does. */
const MAX_GRAINS = 3000;

export interface Preset {
  list: Path;
  /** The force without which it cannot start. */
  requires?: string;
  /** The collisions that it switches on in a scene without any. */
  collisions?: Scene['collisions'];
  /** `detail` is 1 at first, and less if the scene's step is too long for so many links. */
  create(site: Site, detail: number): object;
}

const [BODIES, COLLIDERS, ATTRACTORS] = [['bodies'], ['colliders'], ['forces', 'attractors']];
const SURFACE = { staticFriction: 0.4, kineticFriction: 0.3, restitution: 0.5 };
const DETAILS = [1, 0.5, 0.25];

function rounded(value: number): number {
  return Number(value.toPrecision(2));
}

/** A vector that goes right and up by these fractions of the site's size, from the site or from `from`. */
function offset({ at, size, right }: Site, across: number, up = 0, from = at): Vector {
  return sum(sum(from, right, across * size), [0, 0, up * size]).map((value) =>
    snapped(value, size),
  ) as Vector;
}

/** The lower half of the unit sphere, as a mesh. */
function bowl(rings = 8, sides = 24): { vertices: number[][]; faces: number[][] } {
  const around = Array.from({ length: rings * sides }, (_, index) => {
    const [down, turn] = [(Math.floor(index / sides) * Math.PI) / (2 * rings), (2 * Math.PI * index) / sides];
    const vertex = [Math.cos(down) * Math.cos(turn), Math.cos(down) * Math.sin(turn), -Math.sin(down)];
    return vertex.map((value) => Number(value.toFixed(4)) + 0);
  });
  const faces = around.map((_, index) => {
    const next = index - (index % sides) + ((index + 1) % sides);
    return index + sides < around.length
      ? [index, index + sides, next + sides, next]
      : [index, around.length, next];
  });
  return { vertices: [...around, [0, 0, -1]], faces };
}

/** A preset for a mesh of the user's, which keeps the size and the place that its file gives it. */
export function meshPreset(mesh: object): Preset {
  return { list: COLLIDERS, create: () => ({ type: 'mesh', ...mesh, ...SURFACE }) };
}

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

/** A cone of quads about 1 m long, open at both ends, whose narrow top is at the origin. Its hem waves, so that it folds. */
function flaredTube(around: number, rings: number): object {
  const corners = (columns: number): number[][] =>
    Array.from({ length: around * (rings - 1) }, (_, face) => {
      const [row, column] = [Math.floor(face / around) * columns, face % around];
      return [
        row + column,
        row + columns + column,
        row + columns + ((column + 1) % columns),
        row + ((column + 1) % columns),
      ];
    });
  const vertices = Array.from({ length: around * rings }, (_, at) => {
    const [angle, down] = [(2 * Math.PI * at) / around, Math.floor(at / around) / (rings - 1)];
    const radius = 0.25 + down * (0.55 + 0.03 * Math.cos(5 * angle));
    return [radius * Math.cos(angle), radius * Math.sin(angle), -0.8 * down].map(
      (value) => Number(value.toFixed(3)) + 0,
    );
  });
  const uvs = Array.from({ length: (around + 1) * rings }, (_, at) =>
    [(2 * (at % (around + 1))) / around, (-0.5 * Math.floor(at / (around + 1))) / (rings - 1) + 0.5].map(
      (value) => Number(value.toFixed(3)),
    ),
  );
  return { vertices, faces: corners(around), uvs, uvFaces: corners(around + 1) };
}

export const PRESETS: Record<string, Record<string, Preset>> = {
  Bodies: {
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
  },
  Colliders: {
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
  },
  Forces: {
    Attractor: {
      list: ATTRACTORS,
      create({ at, size, speed, scene }) {
        const softening = rounded(0.15 * size);
        // The second term keeps a pass through the middle well within the step's reach.
        return {
          position: at,
          softening,
          gm: rounded(Math.min(0.15 * size * speed ** 2, (0.004 * softening ** 3) / scene.dt ** 2)),
        };
      },
    },
  },
};

/** The scene with the preset added, in the most detail that draws no new warning. */
export function withPreset(scene: Scene, label: string, preset: Preset, count: number): Scene {
  const site = siteIn(scene, count);
  const options = DETAILS.map((detail) => {
    const collisions = scene.collisions ?? preset.collisions;
    const added = withEntry({ ...scene, ...(collisions && { collisions }) }, preset.list, {
      name: label.toLowerCase(),
      ...preset.create(site, detail),
    });
    // A scene's first links get the solver that allows the longer step.
    const isFirstLinked = !scene.bodies.some(isLinked) && added.bodies.some(isLinked);
    return isFirstLinked ? { ...added, linkSolver: 'direct' as const } : added;
  });
  return options.find((option) => diagnoseScene(option).length <= diagnoseScene(scene).length) ?? options[0]!;
}

/** The fields of a force that is added. Drag's defaults are no drag, so it gets one that slows 1 kg visibly across the picture. */
export function forcePreset(scene: Scene, name: string): object {
  if (name !== 'drag') return {};
  const { size, speed } = siteIn(scene, 0);
  return { linear: rounded((0.3 * speed) / size) };
}
