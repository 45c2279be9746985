import { quantity } from '../fields.ts';

/** The material of a collider's surface. */
export const surface = {
  staticFriction: quantity(
    0,
    { min: 0 },
    {
      title: 'Static friction',
      slider: [0, 1.5],
      description:
        "Coulomb's coefficient at rest: a particle stays while the tangential force is under this times the normal force.",
    },
  ),
  kineticFriction: quantity(
    0,
    { min: 0 },
    {
      title: 'Kinetic friction',
      slider: [0, 1.5],
      description: "Coulomb's coefficient in a slide: the friction is this times the normal force.",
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
  { title: 'Radius', unit: 'm', slider: [0.1, 20], description: 'The radius of the solid.' },
);
