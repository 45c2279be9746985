import * as z from 'zod';
import { listing, quantity } from '../fields.ts';
import { count, drawForAngle, fixedAngle, fixedAngles } from './common.ts';
import { defineBody } from './definition.ts';
import { launchSpread, missingSpread, spreadUniform, withoutSpread } from './launch-spread.ts';
import { material, particleRadius } from './material.ts';

/** Height of the start above contact, in m: far more than rounding, so no jump starts on the ground. */
export const TAKE_OFF_CLEARANCE = 0.001;

const schema = z
  .strictObject({
    type: z.literal('surface-jump'),
    ...listing,
    count,
    groundSpeed: quantity(
      0,
      { min: 0 },
      {
        title: 'Ground speed',
        unit: 'm/s',
        slider: [0, 20],
        description: 'Speed along the surface, along the heading.',
      },
    ),
    jumpSpeed: quantity(
      6.9,
      { min: 0 },
      {
        title: 'Jump speed',
        unit: 'm/s',
        slider: [0, 25],
        description: 'Take-off speed, before the drag inside the torus takes its part.',
      },
    ),
    ...launchSpread,
    azimuthDeg: fixedAngle(
      'Azimuth',
      [0, 720],
      'The starting point along the strip. From 360° on it is on the other side.',
    ),
    headingDeg: fixedAngle(
      'Heading',
      [-180, 180],
      '0 is across the strip, and 90 counter-clockwise along it.',
    ),
    ...material,
    particleRadius,
  })
  .meta({ title: 'Surface jump', description: 'Jumps from anywhere on either face of the strip.' });

export type SurfaceJump = z.output<typeof schema>;

export const surfaceJump = defineBody({
  schema,
  size: (body) => body.count,
  uniforms: ({ azimuthDeg, headingDeg, groundSpeed, jumpSpeed, ...body }) => ({
    spread: spreadUniform(body),
    fixedDraws: [drawForAngle(azimuthDeg, 720), -1, drawForAngle(headingDeg, 360), -1],
    groundSpeed,
    jumpSpeed,
    clearance: TAKE_OFF_CLEARANCE,
  }),
  requires: { force: 'mobius', because: 'starts on the strip' },
  missingSpread,
  fixedLaunch: (body, variedKeys) => ({ ...fixedAngles(body), ...withoutSpread(body, variedKeys) }),
});
