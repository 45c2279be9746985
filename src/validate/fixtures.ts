import type { Vector } from '../scene/fields.ts';
import type { SceneInput } from '../scene/schema.ts';

/** Every type of free body, close enough to the strip and to the escape radius that fates come within seconds. */
export function everyBody(count: number): SceneInput['bodies'] {
  const cloud = { type: 'cloud', count, scatterDeg: 180, tiltDeg: 20 } as const;
  return [
    { type: 'edge-launch', count },
    { type: 'surface-jump', count, groundSpeed: 4, jumpSpeed: 9 },
    { ...cloud, shape: 'shell', radius: 26, thickness: 24, speedUnit: 'm/s', speed: 8, speedSpread: 8 },
    {
      ...cloud,
      shape: 'ring',
      radius: 32,
      thickness: 8,
      speedUnit: 'escape',
      speedSpread: 0.5,
      headStart: 3,
    },
    { ...cloud, shape: 'disc', innerRadius: 27, radius: 45, arms: 3, armTwistDeg: 200, speedSpread: 0.5 },
    // Fast enough to cross the strip within a step.
    {
      type: 'cloud',
      count: count / 4,
      shape: 'ring',
      radius: 20,
      thickness: 30,
      speedUnit: 'm/s',
      speed: 600,
      scatterDeg: 180,
    },
    { type: 'points', positions: [[30, 0, 0]], velocities: [[1e30, 0, 0]] },
    {
      type: 'points',
      positions: [
        [32, 0, 3],
        [22, -4, 9.7],
        [0, 0, 7],
      ],
      velocities: [
        [0, 3, 1.5],
        [0, 0, 0],
        [1, 2, 3],
      ],
    },
  ];
}

export const COLLIDERS: SceneInput['colliders'] = [
  {
    type: 'plane',
    point: [0, 0, -6],
    normal: [0.2, 0.1, 1],
    staticFriction: 0.5,
    kineticFriction: 0.4,
    restitution: 0.3,
  },
  { type: 'sphere', center: [2, 1, -1], radius: 1.5, kineticFriction: 0.1, restitution: 0.8 },
  {
    type: 'capsule',
    from: [-3, -3, -2],
    to: [-2, 3, -1],
    radius: 0.7,
    staticFriction: 0.3,
    kineticFriction: 0.2,
  },
];
export const MATERIALS = [{ mass: 0.5 }, { elasticity: 6, mass: 2 }, { stepDamping: 0.002, holdBack: 0.001 }];

const SPOKES = 41;

/**
 * An awkward constraint graph: a hub, an odd cycle, a zero-length link, a link between pins and an unlinked particle.
 */
function wheel(): SceneInput['bodies'][number] {
  const spokes = Array.from({ length: SPOKES }, (_, spoke) => spoke);
  const rim = spokes.map((spoke): Vector => {
    const angle = (2 * Math.PI * spoke) / SPOKES;
    return [4 + Math.cos(angle), -3 + Math.sin(angle), -4 + 0.3 * Math.cos(angle)];
  });
  const hub = SPOKES;
  return {
    type: 'points',
    positions: [...rim, [4, -3, -4], [4, -3, -4], [4, -3, -2], [5, -3, -2], [6, -3, -3]],
    mass: [...spokes.map((spoke) => 0.5 + (spoke % 3)), 20, 1, 1, 1, 1],
    pinned: [hub + 2, hub + 3],
    elasticity: 0.5,
    links: [
      { pairs: spokes.map((spoke) => [hub, spoke]), springConstant: 200, damping: 2 },
      { pairs: [...spokes.map((spoke) => [spoke, (spoke + 1) % SPOKES]), [hub + 2, hub + 3]] },
      {
        pairs: [
          [hub, hub + 1],
          [hub + 2, 0],
        ],
        springConstant: 80,
        restLength: 0,
        innerFriction: 1,
      },
    ],
  };
}

/**
 * A rope, a cloth, a graph and free particles, placed among COLLIDERS. With 35 columns, the cloth is too large for one
 * workgroup on any adapter.
 */
export function linkedBodies(columns: number): SceneInput['bodies'] {
  return [
    {
      type: 'rope',
      particles: 41,
      from: [0, 1, 1],
      to: [4, 1.2, 1],
      endVelocity: [0, 4, 0],
      pinned: [0],
      mass: 0.2,
      springConstant: 900,
      damping: 1,
      innerFriction: 0.2,
      radius: 0.05,
    },
    {
      type: 'cloth',
      columns,
      rows: columns - 5,
      corner: [-4.5, -1, 0],
      across: [3, 0.3, 0],
      down: [0.2, 2.5, -0.4],
      pinnedAt: ['top-left', 'bottom-left'],
      mass: 0.02,
      airDrag: 0.6,
      stretch: { innerFriction: 0.05 },
      shear: { springConstant: 60, damping: 0.1 },
    },
    wheel(),
    { type: 'cloud', count: 200, shape: 'shell', radius: 5, speedUnit: 'm/s' },
  ];
}

/** A custom force that calls every function of shaders/common/formula.wgsl. */
export const EVERY_FUNCTION = {
  potential: 'log(1 + r^2) + (2 + cos(x - 3*t))^k + tanh(y) * exp(-z^2)',
  acceleration: ['k*vy + atan2(y, 9 + x)', '-k*vx', 'vz > 0 ? -sinh(vz) : 0'] as [string, string, string],
  parameters: { k: 0.7 },
};

/** It starts around the default strip, and a part of its starts is undefined at the first draw. */
export const BY_FORMULA: SceneInput['bodies'][number] = {
  type: 'formula',
  count: 60,
  position: ['(20 + 8*cos(b))*cos(a)', '(20 + 8*cos(b))*sin(a)', '8*sin(b)'],
  velocity: ['sqrt(2*(E - potential))', 'y/r', '-z/3'],
  parameters: { a: 0, b: 0, E: -2 },
  uniformSpread: { a: 3, b: 3 },
  normalSpread: { E: 9 },
};

/** From 8,192 particles on, a cloth without damping has kernels of its own. */
export const LARGE_CLOTH: SceneInput['bodies'][number] = {
  type: 'cloth',
  columns: 97,
  rows: 85,
  across: [3, 0.3, 0],
  down: [0.2, 2.5, -0.4],
  pinnedAt: ['top-left', 'top-right'],
  mass: 0.02,
};

/** Its shots stay outside the default strip's torus, where the field is smooth. */
export const GUN_PAST_THE_STRIP: SceneInput['bodies'][number] = {
  type: 'gun',
  count: 1,
  position: [3, 30, 9],
  speed: 4,
};

export const ROPES_AT_THE_STRIP: SceneInput['bodies'] = [
  {
    type: 'ropes',
    count: 1003,
    particlesPerRope: 7,
    length: 3,
    shape: 'ring',
    radius: 20,
    thickness: 16,
    speed: 0.5,
  },
  {
    type: 'ropes',
    count: 1024,
    lay: 'along',
    shape: 'ring',
    radius: 37,
    speedUnit: 'escape',
    speed: 1.3,
    speedSpread: 0.6,
    climbDeg: 50,
    springConstant: 400,
    stepDamping: 0.0001,
  },
];

/** Rough grains that start overlapped, fall toward a mass, and heap on a ball of four times their radius. */
export const COLLIDING = {
  dt: 0.002,
  forces: { attractors: [{ position: [0, 0, 0], gm: 6, softening: 0.3 }] },
  collisions: { restitution: 0.4, staticFriction: 0.6, kineticFriction: 0.4 },
  bodies: [
    {
      type: 'cloud',
      count: 400,
      shape: 'shell',
      radius: 0.7,
      thickness: 0.3,
      speed: 0.3,
      speedSpread: 0.3,
      particleRadius: 0.06,
    },
    {
      type: 'cloud',
      count: 1,
      shape: 'shell',
      radius: 0.1,
      thickness: 0,
      speed: 0.1,
      particleRadius: 0.24,
      mass: 20,
    },
  ],
} satisfies Omit<SceneInput, 'version'>;
const FLOW = { type: 'emitter', rate: 333, lifetime: 0.7 } as const;
/** Every shape of emitter. Within 2 s each particle has several lives, some of which land on the strip or escape. */
export const EMITTERS: SceneInput['bodies'] = [
  { ...FLOW, shape: 'disc', position: [28, 0, 1], radius: 2, velocity: [-20, 3, 0], spreadDeg: 20 },
  { ...FLOW, shape: 'sphere', position: [0, 33, 0], radius: 3, velocity: [0, 0, 18], spreadDeg: 180 },
  { ...FLOW, shape: 'box', position: [-20, 0, 7], size: [6, 9, 0], velocity: [0, 0, -14] },
  { ...FLOW, shape: 'point', position: [0, -30, 4], speedSpread: 9, start: 0.3, duration: 1.2 },
];

/** A rope whose two ends are shaken by formulas and turned by keyframes. */
export const SHAKEN_ROPE: SceneInput['bodies'][number] = {
  type: 'rope',
  particles: 12,
  from: [3, 1, 2],
  to: [5, 2, 2],
  pinned: [0, 11],
  springConstant: 900,
  damping: 2,
  motion: {
    offset: ['t/2', 'sin(3*t)/4', 0],
    keyframes: [
      { time: 0, rotationDeg: [0, 0, 0] },
      { time: 1.5, rotationDeg: [20, 30, 100] },
    ],
  },
};
