import * as z from 'zod';
import { listing, quantity, point, type Vector } from '../fields.ts';
import { count, drawForAngle } from './common.ts';
import { defineBody } from './definition.ts';
import { material, particleRadius } from './material.ts';

const DEGREE = Math.PI / 180;

const schema = z
  .strictObject({
    type: z.literal('gun'),
    ...listing,
    count,
    position: point([0, 0, 0], { title: 'Position', description: 'Where the shells start.' }),
    speed: quantity(
      100,
      { min: 0 },
      { title: 'Speed', unit: 'm/s', slider: [0, 200], description: 'The muzzle speed.' },
    ),
    azimuthDeg: quantity(
      0,
      {},
      {
        title: 'Azimuth',
        unit: '°',
        slider: [-180, 180],
        description: 'The direction of fire, counter-clockwise from +X.',
      },
    ),
    elevationDeg: quantity(
      45,
      {},
      {
        title: 'Elevation',
        unit: '°',
        slider: [-90, 90],
        description: "The barrel's angle above the XY plane.",
      },
    ),
    spreadDeg: quantity(
      0,
      { min: 0, max: 89 },
      {
        title: 'Spread',
        unit: '°',
        slider: [0, 20],
        description:
          "The greatest deviation of a shell's direction, sideways and up or down. The distribution is triangular.",
      },
    ),
    speedSpread: quantity(
      0,
      { min: 0 },
      {
        title: 'Speed spread',
        unit: 'm/s',
        slider: [0, 20],
        description: "The greatest deviation of a shell's speed. The distribution is triangular.",
      },
    ),
    ...material,
    particleRadius,
  })
  .meta({ title: 'Gun', description: 'Shells that all leave one point.' });

export type Gun = z.output<typeof schema>;
export type Bearing = Pick<Gun, 'azimuthDeg' | 'elevationDeg'>;

export function directionOf({ azimuthDeg, elevationDeg }: Bearing): Vector {
  const level = Math.cos(elevationDeg * DEGREE);
  return [
    level * Math.cos(azimuthDeg * DEGREE),
    level * Math.sin(azimuthDeg * DEGREE),
    Math.sin(elevationDeg * DEGREE),
  ];
}

export function bearingOf([x, y, up]: Vector): Bearing {
  return { azimuthDeg: Math.atan2(y, x) / DEGREE, elevationDeg: Math.atan2(up, Math.hypot(x, y)) / DEGREE };
}

export const gun = defineBody({
  schema,
  size: (body) => body.count,
  uniforms: ({ position, speed, speedSpread, azimuthDeg, elevationDeg, spreadDeg }) => ({
    position,
    speed,
    speedSpread,
    azimuth: drawForAngle(azimuthDeg, 360),
    elevation: drawForAngle(elevationDeg, 360),
    spread: Math.tan((spreadDeg * Math.PI) / 180),
  }),
  muzzle: (body) => ({ position: body.position, direction: directionOf(body), speed: body.speed }),
});
