import * as z from 'zod';
import { choice, quantity } from '../fields.ts';
import { count, fixedAngle, name } from './common.ts';
import { material, particleRadius } from './material.ts';

export const EXITS = ['walk', 'run', 'jump', 'running-jump'] as const;
export type Exit = (typeof EXITS)[number];

export const edgeLaunchSchema = z
  .strictObject({
    type: z.literal('edge-launch'),
    name,
    count,
    exits: z
      .array(z.enum(EXITS))
      .min(1)
      .max(EXITS.length)
      .refine((exits) => new Set(exits).size === exits.length, {
        message: 'found an exit twice; allowed: each exit at most once',
      })
      .default(() => [...EXITS])
      .meta({ title: 'Exits', description: 'The ways of leaving. Particles take them in turn.' }),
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
    azimuthDeg: fixedAngle('Azimuth', [0, 720], 'The place on the edge, which takes two laps.'),
    headingDeg: fixedAngle(
      'Heading',
      [-90, 90],
      '0 is straight off the edge, and 90 counter-clockwise along it.',
    ),
    face: choice(['either', 'plus', 'minus'], {
      title: 'Face',
      advanced: true,
      description: 'The side of the strip that the player stands on, as the sign of h.',
    }),
    ...material,
    particleRadius,
  })
  .meta({ title: 'Edge launch', description: "Players who walk, run or jump off the strip's single edge." });

export type EdgeLaunch = z.output<typeof edgeLaunchSchema>;

/** Taking the exits in turn shares them evenly and keeps a start independent of the count. */
export function exitOf(body: EdgeLaunch, index: number): Exit {
  return body.exits[index % body.exits.length]!;
}
