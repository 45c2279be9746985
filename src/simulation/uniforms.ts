// The values of the uniforms that belong to no single force, body or collider. Those are in their definitions.
import { inverseMassOf, radiusOf, type Body } from '../scene/bodies/index.ts';
import { eventConditionsOf } from '../scene/fates.ts';
import { LARGEST_NUMBER } from '../scene/fields.ts';
import { allowsEscape, forceContextOf, forceUniforms } from '../scene/forces/index.ts';
import { parametersOf } from '../scene/formula/observable.ts';
import type { Scene } from '../scene/schema.ts';
import type { UniformValues } from '../scene/uniform-values.ts';
import type { ClockState } from './clock.ts';

/** `World` in shaders/common/bindings.wgsl. */
export function worldUniforms(
  { dt, seed, fates, flights, forces }: Scene,
  { epochStep, epochTime }: ClockState,
): UniformValues {
  const events = eventConditionsOf({ fates, forces })?.uniforms(parametersOf(forces), { dt, epochTime });
  return {
    ...(events && { events }),
    dt,
    seed,
    epochStep,
    epochTime,
    opaqueZero: 0,
    stepAccuracy: flights?.accuracy ?? 0,
    escapeRadiusSquared: Math.min((fates?.escapeRadius ?? Infinity) ** 2, LARGEST_NUMBER),
    escapeEnergy: allowsEscape(forces) ? 0 : LARGEST_NUMBER,
    forces: {
      ...forceUniforms(forces, forceContextOf(forces, dt, epochTime)),
      time: { steps: 0, fraction: 0 },
    },
  };
}

/** `Material` in shaders/common/particle.wgsl. */
export function materialUniforms(body: Body): UniformValues {
  const { elasticity, stepDamping, holdBack } = body;
  return {
    inverseMass: inverseMassOf(body),
    elasticity,
    radius: radiusOf(body),
    dampingFactor: 1 - stepDamping,
    holdBackFactor: 1 - holdBack,
    lostFraction: stepDamping + holdBack - stepDamping * holdBack,
  };
}
