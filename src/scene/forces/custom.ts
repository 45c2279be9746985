import * as z from 'zod';
import { recentCache } from '../../core/cache.ts';
import {
  compiles,
  FieldError,
  formulaVector,
  namedNumbers,
  parseField,
  requireParameterNames,
  VARIABLES,
} from '../formula/fields.ts';
import { VELOCITY_NAMES } from '../formula/lower.ts';
import { usesAny } from '../formula/parse.ts';
import { compileCustom, type CustomProgram } from './custom-program.ts';
import { defineForce } from './definition.ts';

const fields = z.strictObject({
  potential: z.string().default('0').meta({
    title: 'Potential',
    unit: 'm²/s²',
    formula: true,
    description: 'The potential energy per unit mass, as a formula of position and time.',
  }),
  acceleration: formulaVector({
    title: 'Acceleration',
    unit: 'm/s²',
    description: "Three formulas, which may also use the velocity. They add to the potential's force.",
  }),
  parameters: namedNumbers({
    title: 'Parameters',
    description: 'Numbers that the formulas use by name, and that can be swept and mapped.',
  }),
});

export type Custom = z.output<typeof fields>;

function compile({ potential, acceleration }: Custom, parameters: string[]): CustomProgram {
  requireParameterNames(parameters);
  const names = [...VARIABLES, ...parameters];
  const energy = parseField(potential, names, 'potential');
  if (usesAny(energy, VELOCITY_NAMES))
    throw new FieldError(
      ['potential'],
      'found a velocity; allowed: position and time. Give such a force as an acceleration',
    );
  return compileCustom(
    energy,
    acceleration.map((formula, axis) => parseField(formula, names, 'acceleration', axis)),
  );
}

/** A sweep or a map asks for the same formulas with many values. */
const programs = recentCache<CustomProgram>();

export function programOf(force: Custom): CustomProgram {
  const names = Object.keys(force.parameters);
  return programs(JSON.stringify([force.potential, force.acceleration, names]), () => compile(force, names));
}

export const custom = defineForce({
  schema: fields
    .superRefine(compiles(programOf))
    .meta({ title: 'Your own force', description: 'A force per unit mass, given by formulas.' }),
  uniforms: (force, context) => programOf(force).uniforms(force.parameters, context),
  wgsl: (force) => programOf(force).wgsl,
  traitsOf(force) {
    const { cost, dependsOnTime, velocityIterations, switches } = programOf(force);
    return { cost, dependsOnTime, dependsOnVelocity: velocityIterations > 0, jumps: switches.length > 0 };
  },
  dependsOnPosition: true,
  // A formula may hide a jump or a narrow feature anywhere, so an adaptive flight takes no step longer than dt.
  limitsStep: true,
});
