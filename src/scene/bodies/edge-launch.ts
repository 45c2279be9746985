import * as z from 'zod';
import { listing, choice, quantity } from '../fields.ts';
import { count, drawForAngle, fixedAngle, fixedAngles } from './common.ts';
import { defineBody } from './definition.ts';
import { EXITS, type Exit } from './exits.ts';
import { launchSpread, missingSpread, spreadUniform, withoutSpread } from './launch-spread.ts';
import { material, particleRadius } from './material.ts';

const schema = z
  .strictObject({
    type: z.literal('edge-launch'),
    ...listing,
    count,
    exits: z
      .array(z.enum(EXITS))
      .min(1)
      .max(EXITS.length)
      .refine((exits) => new Set(exits).size === exits.length, {
        message: 'found an exit twice; allowed: each exit at most once',
      })
      .default(() => [...EXITS])
      .meta({
        title: 'Exits',
        description:
          'The exits, which are the manners of leaving the edge. The particles cycle through this list.',
      }),
    walkSpeed: quantity(
      1.5,
      { min: 0 },
      {
        title: 'Walk speed',
        unit: 'm/s',
        slider: [0, 10],
        description: 'Ground speed of the `walk` exit.',
      },
    ),
    runSpeed: quantity(
      3,
      { min: 0 },
      {
        title: 'Run speed',
        unit: 'm/s',
        slider: [0, 10],
        description: 'Ground speed of the `run` and `running-jump` exits.',
      },
    ),
    jumpSpeed: quantity(
      5.5,
      { min: 0 },
      {
        title: 'Jump speed',
        unit: 'm/s',
        slider: [0, 12],
        description: 'Speed off the surface in the `jump` and `running-jump` exits.',
      },
    ),
    ...launchSpread,
    azimuthDeg: fixedAngle(
      'Azimuth',
      [0, 720],
      'The starting point on the edge, which runs twice around the strip.',
    ),
    headingDeg: fixedAngle(
      'Heading',
      [-90, 90],
      '0 is straight off the edge, and 90 counter-clockwise along it.',
    ),
    face: choice(['either', 'plus', 'minus'], {
      title: 'Face',
      advanced: true,
      description: 'The side of the strip that the player stands on, as the sign of the height h.',
    }),
    ...material,
    particleRadius,
  })
  .meta({ title: 'Edge launch', description: "Players who walk, run or jump off the strip's single edge." });

export type EdgeLaunch = z.output<typeof schema>;

/** Particles take the exits in rotation, which divides them evenly and keeps a start independent of the count. */
export function exitAt({ exits }: EdgeLaunch, index: number): Exit {
  return exits[index % exits.length]!;
}

export const edgeLaunch = defineBody({
  schema,
  size: (body) => body.count,
  uniforms: ({ exits, walkSpeed, runSpeed, jumpSpeed, azimuthDeg, headingDeg, face, ...body }) => ({
    spread: spreadUniform(body),
    fixedDraws: [
      drawForAngle(azimuthDeg, 720),
      { either: -1, plus: 0, minus: 1 }[face],
      drawForAngle(headingDeg, 180, 90, 360),
      -1,
    ],
    exitCount: exits.length,
    exits: exits.map((exit) => EXITS.indexOf(exit)),
    groundSpeeds: exits.map((exit) => (exit === 'walk' ? walkSpeed : exit.startsWith('run') ? runSpeed : 0)),
    jumpSpeeds: exits.map((exit) => (exit.endsWith('jump') ? jumpSpeed : 0)),
  }),
  exit: exitAt,
  requires: { force: 'mobius', because: 'starts on the strip' },
  warnings: (_, { mobius }) =>
    mobius?.contactHeight === 0
      ? [
          'With contactHeight 0, edge launches start on a discontinuity in the field, where rounding decides their fate.',
        ]
      : [],
  missingSpread,
  fixedLaunch: (body, variedKeys) => ({
    ...fixedAngles(body),
    ...withoutSpread(body, variedKeys),
    // The last exit stands for them all, unless the map varies a speed that only walking has.
    exits: [variedKeys.includes('walkSpeed') && body.exits.includes('walk') ? 'walk' : body.exits.at(-1)!],
    face: body.face === 'either' ? 'plus' : body.face,
  }),
});
