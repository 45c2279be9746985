import * as z from 'zod';
import type { ForceDefinition, UniformValues } from './definition.ts';
import { drag } from './drag.ts';
import { gravity } from './gravity.ts';
import { mobius } from './mobius.ts';

/** The one place where a force is registered. Both backends add forces in this order. */
const DEFINITIONS = { mobius, gravity, drag };

export type ForceName = keyof typeof DEFINITIONS;
export const FORCE_NAMES = Object.keys(DEFINITIONS) as ForceName[];

type Shape = { [Name in ForceName]: z.ZodOptional<(typeof DEFINITIONS)[Name]['schema']> };

export const forcesSchema = z.strictObject(
  Object.fromEntries(FORCE_NAMES.map((name) => [name, DEFINITIONS[name].schema.optional()])) as Shape,
);

export type Forces = z.output<typeof forcesSchema>;

export function activeForces(forces: Forces): ForceName[] {
  return FORCE_NAMES.filter((name) => forces[name] !== undefined);
}

function definitionOf(name: ForceName): ForceDefinition<z.ZodType> {
  return DEFINITIONS[name];
}

export function respondsToMotion(name: ForceName): boolean {
  return definitionOf(name).respondsToMotion === true;
}

export function forceUniforms(forces: Forces): UniformValues {
  return Object.fromEntries(
    activeForces(forces).map((name) => [name, definitionOf(name).uniforms(forces[name])]),
  );
}

export function allowsEscape(forces: Forces): boolean {
  return !activeForces(forces).some((name) => definitionOf(name).confines(forces[name]));
}
