import { CLOUD_SHAPES, SPEED_UNITS } from '../scene/bodies/cloud.ts';
import { EXITS } from '../scene/bodies/edge-launch.ts';
import { radiusOf, type Body, type GeneratedBody } from '../scene/bodies/index.ts';
import { TAKE_OFF_CLEARANCE } from '../scene/bodies/surface-jump.ts';
import { shapeOf, type Collider } from '../scene/colliders.ts';
import { LARGEST_NUMBER } from '../scene/fields.ts';
import type { UniformValues } from '../scene/forces/definition.ts';
import { activeForces, allowsEscape, forceUniforms } from '../scene/forces/index.ts';
import type { Scene } from '../scene/schema.ts';
import type { Clock } from '../simulation/clock.ts';

/** `World` in bindings.wgsl. */
export function worldValues(
  { dt, seed, fates, forces }: Scene,
  { epochStep, epochTime }: Clock,
): UniformValues {
  return {
    dt,
    seed,
    epochStep,
    epochTime,
    escapeRadiusSquared: Math.min((fates?.escapeRadius ?? Infinity) ** 2, LARGEST_NUMBER),
    escapeEnergy: allowsEscape(forces) ? 0 : LARGEST_NUMBER,
    // WGSL has no empty struct.
    forces: activeForces(forces).length > 0 ? forceUniforms(forces) : { none: 0 },
  };
}

/** `Collider` in collider.wgsl. */
export function colliderValues(collider: Collider): UniformValues {
  const { staticFriction, kineticFriction, restitution } = collider;
  return { ...shapeOf(collider), staticFriction, kineticFriction, restitution };
}

/** `Material` in bindings.wgsl. Listed masses are in each particle's lightness. */
export function materialValues(body: Body): UniformValues {
  const { mass, elasticity, stepDamping, holdBack } = body;
  return {
    inverseMass: typeof mass === 'number' ? 1 / mass : 1,
    elasticity,
    radius: radiusOf(body),
    keptByDamping: 1 - stepDamping,
    keptByHoldBack: 1 - holdBack,
  };
}

/** The `body` uniform of the shader of the same name under bodies/. */
export function bodyValues(body: GeneratedBody): UniformValues {
  switch (body.type) {
    case 'edge-launch': {
      const { exits, walkSpeed, runSpeed, jumpSpeed } = body;
      return {
        exitCount: exits.length,
        exits: exits.map((exit) => EXITS.indexOf(exit)),
        groundSpeeds: exits.map((exit) =>
          exit === 'walk' ? walkSpeed : exit.startsWith('run') ? runSpeed : 0,
        ),
        jumpSpeeds: exits.map((exit) => (exit.endsWith('jump') ? jumpSpeed : 0)),
      };
    }
    case 'surface-jump':
      return { groundSpeed: body.groundSpeed, jumpSpeed: body.jumpSpeed, clearance: TAKE_OFF_CLEARANCE };
    case 'cloud': {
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
        shape: CLOUD_SHAPES.indexOf(body.shape),
        speedUnit: SPEED_UNITS.indexOf(body.speedUnit),
        tilt: (body.tiltDeg / 360) % 1,
        heading: (body.headingDeg / 360) % 1,
        climb: (body.climbDeg / 360) % 1,
        scatter: body.scatterDeg / 360,
        armTwist: body.armTwistDeg / 360,
      };
    }
  }
}
