import * as z from 'zod';
import { optionalQuantity, quantity } from '../fields.ts';

/** The scene fields of a link's spring and dampers. */
export const linkMaterial = {
  springConstant: optionalQuantity(
    { min: 0 },
    {
      title: 'Spring constant',
      unit: 'N/m',
      slider: [0, 1000],
      toggle: 'Springy',
      description: 'The stiffness of each link. Without it the link is rigid.',
    },
  ),
  damping: quantity(
    0,
    { min: 0 },
    {
      title: 'Damping',
      unit: 'kg/s',
      slider: [0, 5],
      description: 'Resists a change in the length of a link.',
    },
  ),
  innerFriction: quantity(
    0,
    { min: 0 },
    {
      title: 'Inner friction',
      unit: 'kg/s',
      slider: [0, 2],
      description: "Resists any difference between the velocities of a link's ends.",
    },
  ),
};

export const restLength = optionalQuantity(
  { min: 0 },
  {
    title: 'Rest length',
    unit: 'm',
    slider: [0, 2],
    toggle: 'Own rest length',
    description: "The length at which a link exerts no force. If left out, it is the link's starting length.",
  },
);

export type LinkMaterial = z.output<z.ZodObject<typeof linkMaterial>>;
