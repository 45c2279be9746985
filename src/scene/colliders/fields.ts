import { quantity } from '../fields.ts';

/** The material of a collider's surface. */
export const surface = {
  staticFriction: quantity(
    0,
    { min: 0 },
    {
      title: 'Static friction',
      slider: [0, 1.5],
      description: 'A particle stays while the load along the surface is under this share of the load on it.',
    },
  ),
  kineticFriction: quantity(
    0,
    { min: 0 },
    {
      title: 'Kinetic friction',
      slider: [0, 1.5],
      description: 'The share of the load on the surface that resists a slide.',
    },
  ),
  restitution: quantity(
    0,
    { min: 0 },
    {
      title: 'Restitution',
      slider: [0, 1],
      description: 'The speed away from the surface after a bounce, over the speed toward it before.',
    },
  ),
};

export const radius = quantity(
  1,
  { above: 0 },
  { title: 'Radius', unit: 'm', slider: [0.1, 20], description: 'Of the solid.' },
);
