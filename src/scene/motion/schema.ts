// The field `motion`, by which something follows a given path instead of the forces.
import * as z from 'zod';
import { choice, quantity, vector, vectorSchema } from '../fields.ts';
import { compiles, formulaVector, namedNumbers } from '../formula/fields.ts';
import { LIMITS } from '../limits.ts';
import { formulasOf } from './formulas.ts';
import { requireRisingTimes } from './rising-times.ts';

const keyframeSchema = z
  .strictObject({
    time: quantity(0, { min: 0 }, { title: 'Time', unit: 's', description: 'The simulated time.' }),
    offset: vectorSchema
      .optional()
      .meta({ title: 'Offset', unit: 'm', description: 'The move from where it is placed.' }),
    rotationDeg: vectorSchema
      .optional()
      .meta({ title: 'Rotation', unit: '°', description: 'An angle may pass 360, for whole turns.' }),
  })
  .meta({ title: 'Keyframe', description: 'The offset, the rotation or both at one time.' });

const fields = z.strictObject({
  offset: formulaVector({
    title: 'Offset',
    unit: 'm',
    description: 'The move from where it is placed, as three formulas in `t`.',
  }),
  rotationDeg: formulaVector({
    title: 'Rotation',
    unit: '°',
    description: "Three formulas in `t`. It is turned about the scene's X axis, then Y, and then Z.",
  }),
  parameters: namedNumbers({
    title: 'Parameters',
    description: 'Numbers that the formulas use by name, and that can be swept.',
  }),
  keyframes: z
    .array(keyframeSchema)
    .max(LIMITS.keyframes)
    .superRefine(requireRisingTimes)
    .default(() => [])
    .meta({
      title: 'Keyframes',
      description: 'They add to the formulas. The first holds before its time, and the last after it.',
    }),
  interpolation: choice(['smooth', 'linear'], {
    title: 'Interpolation',
    advanced: true,
    description: 'Between keyframes: a cubic that overshoots none of them, or straight lines.',
  }),
  pivot: vector([0, 0, 0], {
    title: 'Pivot',
    unit: 'm',
    advanced: true,
    description: 'The point that it turns about, measured from its centre.',
  }),
});

export type Motion = z.output<typeof fields>;

export const motionSchema = fields
  .superRefine(compiles((motion: Motion) => formulasOf(motion)(0)))
  .optional()
  .meta({ title: 'Motion', description: 'Moves it by formulas in time, by keyframes or by both.' });
