import * as z from 'zod';
import { listing, quantity } from '../fields.ts';
import { defineCollider } from './definition.ts';
import { surface } from './fields.ts';

/** The solid may reach this fraction of the way from its centre circle to the Z axis, where it would meet itself. */
const MAX_REACH = 0.6;

const schema = z
  .strictObject({
    type: z.literal('strip'),
    ...listing,
    thickness: quantity(
      1,
      { above: 0 },
      {
        title: 'Thickness',
        unit: 'm',
        slider: [0.02, 3],
        description:
          "From face to face. At twice the field's `contactHeight`, the faces lie where its soft ground begins.",
      },
    ),
    ...surface,
  })
  .meta({ title: 'Solid strip', description: "The Möbius field's strip as a solid, with a rounded edge." });

export const strip = defineCollider({
  schema,
  shape: 'band',
  geometry({ thickness }, forces) {
    const { radius, halfWidth } = forces!.mobius!;
    const direction = [radius, halfWidth, thickness / 2] as const;
    return { origin: [0, 0, 0], direction: [...direction], radius: radius + halfWidth + thickness / 2 };
  },
  conflict({ thickness }, { mobius }) {
    if (!mobius)
      return 'found "strip", which takes its size from the field; allowed: only in a scene with forces.mobius ({} gives the defaults)';
    const reach = mobius.halfWidth + thickness / 2;
    return reach > MAX_REACH * mobius.radius
      ? `found a solid strip that reaches ${reach} m from its centre circle, by forces.mobius.halfWidth and half its thickness; allowed: at most ${MAX_REACH} of forces.mobius.radius, which is ${mobius.radius} m`
      : undefined;
  },
});
