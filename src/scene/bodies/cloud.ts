import * as z from 'zod';
import { choice, integer, listing, quantity, vectorSchema } from '../fields.ts';
import type { UniformValues } from '../uniform-values.ts';
import { count, drawForAngle, fixedAngle, fixedAngles } from './common.ts';
import { defineBody } from './definition.ts';
import { material, particleRadius } from './material.ts';

const CLOUD_SHAPES = ['disc', 'ring', 'shell'] as const;
const SPEED_UNITS = ['circular', 'escape', 'm/s'] as const;

/** The fields that place a cloud's particles and give them their velocity. A swarm of ropes has them too. */
export const launchFields = {
  shape: choice(CLOUD_SHAPES, {
    title: 'Shape',
    description: 'A flat disc that thins outward, a round tube about a circle, or a spherical shell.',
  }),
  speed: quantity(
    1,
    { min: 0 },
    {
      title: 'Speed',
      slider: [0, 2],
      description: 'Mean speed, in `speedUnit`.',
    },
  ),
  speedUnit: choice(SPEED_UNITS, {
    title: 'Speed unit',
    description: "The circular or the escape speed at each particle's start, or metres per second.",
  }),
  speedSpread: quantity(
    0.1,
    { min: 0 },
    {
      title: 'Speed spread',
      slider: [0, 1],
      description: 'Speeds are uniform within this much of the mean, in `speedUnit`.',
    },
  ),
  radius: quantity(
    90,
    { min: 0 },
    {
      title: 'Radius',
      unit: 'm',
      slider: [0, 200],
      description: "The disc's outer radius, or the middle of the ring or shell.",
    },
  ),
  center: vectorSchema.optional().meta({
    title: 'Centre',
    unit: 'm',
    isPoint: true,
    advanced: true,
    default: [0, 0, 0],
    description: 'The middle of the shape. A circular speed is that about this point.',
  }),
  innerRadius: quantity(
    0,
    { min: 0 },
    {
      title: 'Inner radius',
      unit: 'm',
      slider: [0, 200],
      advanced: true,
      description: "The radius of the disc's hole. Other shapes ignore it.",
    },
  ),
  thickness: quantity(
    1,
    { min: 0 },
    {
      title: 'Thickness',
      unit: 'm',
      slider: [0, 30],
      advanced: true,
      description: "Full thickness of the disc, the ring's tube or the shell's wall.",
    },
  ),
  tiltDeg: quantity(
    0,
    {},
    {
      title: 'Tilt',
      unit: '°',
      slider: [-90, 90],
      advanced: true,
      description: 'Turns the whole cloud about the X axis.',
    },
  ),
  azimuthDeg: fixedAngle('Azimuth', [0, 360], "The starting angle about the cloud's axis."),
  headingDeg: quantity(
    0,
    {},
    {
      title: 'Heading',
      unit: '°',
      slider: [-180, 180],
      advanced: true,
      description:
        "The direction of the velocity: 0 circles the cloud's axis counter-clockwise, and 90 heads for its north pole.",
    },
  ),
  climbDeg: quantity(
    0,
    {},
    {
      title: 'Climb',
      unit: '°',
      slider: [-90, 90],
      advanced: true,
      description: 'Tips the velocity away from the centre; 90 is straight out.',
    },
  ),
  scatterDeg: quantity(
    0,
    { min: 0 },
    {
      title: 'Scatter',
      unit: '°',
      slider: [0, 180],
      advanced: true,
      description: 'Directions lie in a cone of this half angle, most of them near its middle.',
    },
  ),
  arms: integer(
    0,
    { min: 0, max: 4096 },
    {
      title: 'Arms',
      slider: [0, 24],
      advanced: true,
      description: 'Gathers the starts into this many evenly spaced arms; 0 spreads them all round.',
    },
  ),
  armWidth: quantity(
    0.2,
    { min: 0, max: 1 },
    {
      title: 'Arm width',
      slider: [0, 1],
      advanced: true,
      description: 'The fraction of the circle that the arms fill.',
    },
  ),
  armTwistDeg: quantity(
    0,
    {},
    {
      title: 'Arm twist',
      unit: '°',
      slider: [-720, 720],
      advanced: true,
      description: "How far a disc's arms wind from its inner to its outer radius.",
    },
  ),
  headStart: quantity(
    0,
    { min: 0 },
    {
      title: 'Head start',
      unit: 'm',
      slider: [0, 200],
      advanced: true,
      description:
        "A particle's first life starts up to this far along its velocity, so that a respawning cloud flows evenly.",
    },
  ),
};

export type CloudLaunch = z.output<z.ZodObject<typeof launchFields>>;

export function requireInnerRadiusWithin(
  { shape, innerRadius, radius }: CloudLaunch,
  context: z.RefinementCtx,
): void {
  if (shape !== 'disc' || innerRadius <= radius) return;
  context.addIssue({
    code: 'custom',
    path: ['innerRadius'],
    message: `found ${innerRadius}; allowed: at most the disc's radius, ${radius}`,
  });
}

const schema = z
  .strictObject({ type: z.literal('cloud'), ...listing, count, ...launchFields, ...material, particleRadius })
  .superRefine(requireInnerRadiusWithin)
  .meta({
    title: 'Cloud',
    description: 'Particles whose speeds spread around the circular or escape speed.',
  });

/** `Parameters` in shaders/bodies/cloud.wgsl. */
export function launchUniforms(body: CloudLaunch): UniformValues {
  const { speed, speedSpread, radius, innerRadius, thickness, arms, armWidth, headStart } = body;
  return {
    speed,
    speedSpread,
    radius,
    innerRadius,
    thickness,
    arms,
    armWidth,
    headStart,
    center: body.center ?? [0, 0, 0],
    shape: CLOUD_SHAPES.indexOf(body.shape),
    speedUnit: SPEED_UNITS.indexOf(body.speedUnit),
    azimuth: drawForAngle(body.azimuthDeg, 360),
    tilt: (body.tiltDeg / 360) % 1,
    heading: (body.headingDeg / 360) % 1,
    climb: (body.climbDeg / 360) % 1,
    scatter: body.scatterDeg / 360,
    armTwist: body.armTwistDeg / 360,
  };
}

export const cloud = defineBody({
  schema,
  size: (body) => body.count,
  uniforms: launchUniforms,
  fixedLaunch: fixedAngles,
});
