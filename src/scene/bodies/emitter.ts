import * as z from 'zod';
import { choice, listing, optionalQuantity, point, quantity, vector, type Vector } from '../fields.ts';
import { defineBody } from './definition.ts';
import { emissionAt, scheduleUniforms, type Emission } from './emission.ts';
import { bearingOf, directionOf } from './gun.ts';
import { material, particleRadius } from './material.ts';

/** shaders/bodies/emitter.wgsl has their indices. */
const SHAPES = ['disc', 'point', 'sphere', 'box'] as const;
const edge = z.number().min(0).max(1e38);

const schema = z
  .strictObject({
    type: z.literal('emitter'),
    ...listing,
    rate: quantity(
      200,
      { min: 0 },
      {
        title: 'Rate',
        unit: '1/s',
        slider: [0, 10_000],
        description:
          'Births per second. The body has rate × lifetime particles, each of which is used again.',
      },
    ),
    lifetime: quantity(
      5,
      { above: 0 },
      {
        title: 'Lifetime',
        unit: 's',
        slider: [0.1, 60],
        description: "The time from a particle's birth until it is removed. It must be at least dt.",
      },
    ),
    start: quantity(
      0,
      { min: 0 },
      { title: 'Start', unit: 's', slider: [0, 60], advanced: true, description: 'When the flow begins.' },
    ),
    duration: optionalQuantity(
      { above: 0 },
      {
        title: 'Duration',
        unit: 's',
        slider: [0.1, 60],
        toggle: 'End the flow',
        advanced: true,
        description:
          'How long the flow lasts; for ever if left out. If it is less than the lifetime, the body has rate × duration particles.',
      },
    ),
    shape: choice(SHAPES, {
      title: 'Shape',
      description: 'What the births fill evenly. A disc faces along the velocity, or +Z without one.',
    }),
    position: point([0, 0, 0], { title: 'Position', description: 'The middle of the shape.' }),
    radius: quantity(
      0.5,
      { min: 0 },
      {
        title: 'Radius',
        unit: 'm',
        slider: [0, 10],
        onlyWith: { shape: ['disc', 'sphere'] },
        description: 'The radius of a disc or a sphere.',
      },
    ),
    size: z
      .tuple([edge, edge, edge])
      .default(() => [1, 1, 1] as Vector)
      .meta({
        title: 'Size',
        unit: 'm',
        onlyWith: { shape: ['box'] },
        description: "A box's edges along x, y and z. Edges of 0 make it a rectangle or a line.",
      }),
    velocity: vector([0, 0, 0], {
      title: 'Velocity',
      unit: 'm/s',
      isAim: true,
      description: "A particle's velocity at birth, before the spreads.",
    }),
    spreadDeg: quantity(
      0,
      { min: 0, max: 180 },
      {
        title: 'Spread',
        unit: '°',
        slider: [0, 180],
        description: 'The half angle of the cone that the directions fill evenly. At 180 they go everywhere.',
      },
    ),
    speedSpread: quantity(
      0,
      { min: 0 },
      {
        title: 'Speed spread',
        unit: 'm/s',
        slider: [0, 20],
        description: 'The greatest deviation of the speed. The distribution is triangular.',
      },
    ),
    ...material,
    particleRadius,
  })
  .meta({ title: 'Emitter', description: 'A steady flow of particles, each of which lives for a set time.' });

export type Emitter = z.output<typeof schema>;

function emission({ rate, lifetime, start, duration }: Emitter): Emission {
  return emissionAt(rate, lifetime, start, duration);
}

/** Three unit vectors at right angles, the last of which is along the velocity. */
export function axesOf({ velocity }: Emitter): [Vector, Vector, Vector] {
  const { azimuthDeg, elevationDeg } = bearingOf(velocity.some(Boolean) ? velocity : [0, 0, 1]);
  return [
    directionOf({ azimuthDeg: azimuthDeg + 90, elevationDeg: 0 }),
    directionOf({ azimuthDeg, elevationDeg: elevationDeg + 90 }),
    directionOf({ azimuthDeg, elevationDeg }),
  ];
}

/** For 1, 2 and 3 dimensions, the root of x^(d + 1) = x + 1. */
const GOLDEN_RATIOS = [1.618033988749895, 1.324717957244746, 1.2207440846057596];

/**
 * What each birth adds to its three coordinates in the unit cube, in units of 2⁻³². This additive recurrence keeps any
 * run of consecutive births well apart, but only in the number of dimensions that it is made for.
 */
export function stridesOf({ shape, size }: Emitter): Vector {
  const extents = shape === 'box' ? size : [1, 1, Number(shape === 'sphere')];
  const ratio = GOLDEN_RATIOS[extents.filter(Boolean).length - 1]!;
  let power = 0;
  return extents.map((extent) => (extent > 0 ? Math.round(2 ** 32 / ratio ** ++power) : 0)) as Vector;
}

export const emitter = defineBody({
  schema,
  size: (body) => emission(body).size,
  resized: (body, size) => ({ ...body, rate: size / Math.min(body.lifetime, body.duration ?? Infinity) }),
  structure: ({ rate, lifetime, start, duration }) => [rate, lifetime, start, duration],
  emission,
  uniforms(body, timing) {
    const { shape, position, radius, size, velocity, spreadDeg, speedSpread } = body;
    const [across, up, forward] = axesOf(body);
    return {
      schedule: scheduleUniforms(emission(body), timing!),
      shape: SHAPES.indexOf(shape),
      position,
      halfSize: size.map((length) => (shape === 'box' ? length / 2 : shape === 'point' ? 0 : radius)),
      strides: stridesOf(body),
      across,
      up,
      forward,
      speed: Math.hypot(...velocity),
      speedSpread,
      versine: 2 * Math.sin((spreadDeg * Math.PI) / 360) ** 2,
    };
  },
});
