import * as z from 'zod';
import { attractors } from './attractors.ts';
import type { ForceDefinition, Light, ForceContext, UniformValues } from './definition.ts';
import { drag } from './drag.ts';
import { gravity } from './gravity.ts';
import { mobius } from './mobius.ts';
import { sun } from './sun.ts';
import { thrust } from './thrust.ts';

/** The one place where a force is registered. Both backends add forces in this order. */
const DEFINITIONS = { mobius, gravity, sun, attractors, thrust, drag };

export type ForceName = keyof typeof DEFINITIONS;
export const FORCE_NAMES = Object.keys(DEFINITIONS) as ForceName[];

type Shape = { [Name in ForceName]: z.ZodOptional<(typeof DEFINITIONS)[Name]['schema']> };

export const forcesSchema = z.strictObject(
  Object.fromEntries(FORCE_NAMES.map((name) => [name, DEFINITIONS[name].schema.optional()])) as Shape,
);

export type Forces = z.output<typeof forcesSchema>;

/** 0 for a force that is off, and the length of one that is a list. */
export function entriesOf(forces: Forces, name: ForceName): number {
  return [forces[name] ?? []].flat().length;
}

export function activeForces(forces: Forces): ForceName[] {
  return FORCE_NAMES.filter((name) => entriesOf(forces, name) > 0);
}

function definitionOf(name: ForceName): ForceDefinition<z.ZodType> {
  return DEFINITIONS[name];
}

export function dependsOnVelocity(name: ForceName): boolean {
  return definitionOf(name).respondsToMotion === true;
}

export function dependsOnTime(name: ForceName): boolean {
  return definitionOf(name).dependsOnTime === true;
}

export function forceContextOf({ mobius }: Forces, dt: number, epochTime = 0): ForceContext {
  return { dt, epochTime, stripGm: mobius?.law === 'newton' ? mobius.gm : 0 };
}

export function lightsOf(forces: Forces, time: number): Light[] {
  return activeForces(forces).flatMap(
    (name) => definitionOf(name).lights?.(forces[name], forceContextOf(forces, 0), time) ?? [],
  );
}

export function forceUniforms(forces: Forces, setting: ForceContext): UniformValues {
  return Object.fromEntries(
    activeForces(forces).map((name) => [name, definitionOf(name).uniforms(forces[name], setting)]),
  );
}

export function allowsEscape(forces: Forces): boolean {
  return !activeForces(forces).some((name) => definitionOf(name).confines(forces[name]));
}
