import * as z from 'zod';
import { choice, quantity } from '../fields.ts';
import { defineForce } from './definition.ts';

const schema = z
  .strictObject({
    law: choice(['newton', 'hooke'], {
      title: 'Law',
      description: 'The pull outside the torus: inverse square, or growing with distance.',
    }),
    gm: quantity(
      100,
      { min: 0 },
      {
        title: 'gm',
        unit: 'm³/s²',
        slider: [0, 300],
        description: "Strength of the pull under Newton's law.",
      },
    ),
    hookeRate: quantity(
      0.004,
      { min: 0 },
      {
        title: 'Hooke rate',
        unit: '1/s²',
        slider: [0, 0.05],
        description: "Acceleration per metre of distance under Hooke's law.",
      },
    ),
    radius: quantity(
      20,
      { above: 0 },
      {
        title: 'Radius',
        unit: 'm',
        slider: [8, 40],
        description: "Radius of the strip's centre circle.",
      },
    ),
    halfWidth: quantity(
      5,
      { above: 0 },
      {
        title: 'Half width',
        unit: 'm',
        slider: [1, 12],
        description: 'From the centre circle to the edge; also the radius of the torus around the strip.',
      },
    ),
    targetHeight: quantity(
      2,
      { min: 0 },
      {
        title: 'Target height',
        unit: 'm',
        slider: [0, 5],
        advanced: true,
        description: 'Height above the strip of the point that attracts.',
      },
    ),
    surfaceGravity: quantity(
      5,
      { min: 0 },
      {
        title: 'Surface gravity',
        unit: 'm/s²',
        slider: [0, 20],
        advanced: true,
        description: 'Pull toward the strip inside the torus.',
      },
    ),
    contactHeight: quantity(
      0.5,
      { min: 0 },
      {
        title: 'Contact height',
        unit: 'm',
        slider: [0, 2],
        advanced: true,
        description: 'Below this height a particle touches the ground.',
      },
    ),
    groundRate: quantity(
      1500,
      { min: 0 },
      {
        title: 'Ground rate',
        unit: '1/s²',
        slider: [0, 5000],
        advanced: true,
        description:
          'Acceleration from the soft ground per metre of depth. A stiffer ground needs a shorter step.',
      },
    ),
    surfaceDrag: quantity(
      12,
      { min: 0 },
      {
        title: 'Surface drag',
        unit: '1/s',
        slider: [0, 30],
        advanced: true,
        description: 'Drag rate on the ground. It fades with height inside the torus.',
      },
    ),
  })
  .meta({ title: 'Möbius field', description: 'The strip, its pull and its ground.' });

export type Mobius = z.output<typeof schema>;

export const mobius = defineForce({
  schema,
  // One of gm and hookeRate is set to zero, so the law changes without a branch or a recompile.
  uniforms: ({ law, gm, hookeRate, radius, halfWidth, contactHeight, ...rest }) => ({
    ...rest,
    gm: law === 'newton' ? gm : 0,
    hookeRate: law === 'hooke' ? hookeRate : 0,
    strip: { radius, halfWidth, contactHeight },
    inverseHalfWidth: 1 / halfWidth,
  }),
  hasSurface: true,
  limitsStep: true,
  jumps: true,
  confines: ({ law }) => law === 'hooke',
  centralGm: ({ law, gm }) => (law === 'newton' ? gm : 0),
  // The pull acts only outside the torus, and its target is usually inside.
  pointMasses: ({ law, gm, halfWidth, targetHeight }) =>
    law === 'newton' ? [{ gm, minRange: Math.max(0, halfWidth - targetHeight) }] : [],
  stiffestSpring: ({ groundRate }) => ({ rate: groundRate, name: "the strip's ground" }),
});
