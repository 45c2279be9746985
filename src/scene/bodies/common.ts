import * as z from 'zod';
import { whole } from '../fields.ts';

export const MAX_PARTICLES = 1_000_000_000;

export const name = z
  .string()
  .min(1)
  .max(200)
  .optional()
  .meta({ title: 'Name', description: "Stands for the body's index in a path such as `bodies.NAME.count`." });

export const count = whole(
  1000,
  { min: 0, max: MAX_PARTICLES },
  {
    title: 'Count',
    description: 'Number of particles.',
  },
);
