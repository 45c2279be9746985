import * as z from 'zod';
import { quantity, type Vector } from '../fields.ts';
import { defineForce, type ForceContext } from './definition.ts';

const schema = z
  .strictObject({
    gm: quantity(
      100_000,
      { min: 0 },
      { title: 'Sun gm', unit: 'm³/s²', slider: [0, 400_000], description: 'Its strength.' },
    ),
    distance: quantity(
      3000,
      { above: 0 },
      {
        title: 'Distance',
        unit: 'm',
        slider: [300, 6000],
        description: 'From the origin. It starts on +X and circles counter-clockwise.',
      },
    ),
  })
  .meta({ title: 'Sun', description: 'A star that the strip circles. The frame stays with the strip.' });

export type Sun = z.output<typeof schema>;

/** The angular speed in rad/s, and the Sun's share of the two masses. */
export function orbitOf(
  { gm, distance }: Sun,
  { stripGm }: Pick<ForceContext, 'stripGm'>,
): { rate: number; share: number } {
  return { rate: Math.sqrt((gm + stripGm) / distance) / distance, share: gm > 0 ? gm / (gm + stripGm) : 0 };
}

export const sun = defineForce({
  schema,
  uniforms(parameters, setting) {
    const { rate, share } = orbitOf(parameters, setting);
    const scaled = (((rate * setting.dt) / (2 * Math.PI)) % 1) * 2 ** 32;
    return {
      ...parameters,
      turnPerStep: [Math.floor(scaled / 2 ** 16), Math.floor(scaled % 2 ** 16), scaled % 1],
      firstTurn: ((rate * setting.epochTime) / (2 * Math.PI)) % 1,
      stripSpeed: share * rate * parameters.distance,
    };
  },
  confines: () => false,
  dependsOnTime: true,
  lights(parameters, setting, time) {
    const { distance } = parameters;
    const angle = orbitOf(parameters, setting).rate * time;
    const position: Vector = [distance * Math.cos(angle), distance * Math.sin(angle), 0];
    return [{ position, radius: distance / 30, isKey: true }];
  },
});
