import * as z from 'zod';
import { recentCache } from '../../core/cache.ts';
import { listing } from '../fields.ts';
import {
  compiles,
  FieldError,
  formulaVector,
  namedNumbers,
  parseField,
  requireParameterNames,
} from '../formula/fields.ts';
import { Graph, POSITION } from '../formula/graph.ts';
import { lower, POSITION_NAMES } from '../formula/lower.ts';
import type { Expression } from '../formula/parse.ts';
import { nameOf, vectorOf, WgslWriter, type FormulaUniforms } from '../formula/wgsl.ts';
import { LIMITS } from '../limits.ts';
import { count } from './common.ts';
import { defineBody } from './definition.ts';
import { material, particleRadius } from './material.ts';

/** A start at which a formula is undefined is drawn again, up to this many times in all. */
export const MAX_ATTEMPTS = 64;
/** Each further attempt adds this to the seed. It is 2³² over the golden ratio. */
export const ATTEMPT_STRIDE = 0x9e3779b9;

const SPREADS = ['uniformSpread', 'normalSpread'] as const;

const fields = z.strictObject({
  type: z.literal('formula'),
  ...listing,
  count,
  position: formulaVector({ title: 'Position', unit: 'm', description: 'Three formulas of the parameters.' }),
  velocity: formulaVector({
    title: 'Velocity',
    unit: 'm/s',
    description:
      "Three formulas of the parameters, of the start's `x`, `y`, `z` and `r`, and of the `potential` there.",
  }),
  parameters: namedNumbers({
    title: 'Parameters',
    description: 'Numbers that the formulas use by name, and that can be swept and mapped.',
  }),
  uniformSpread: namedNumbers({
    title: 'Uniform spread',
    description: 'Each parameter named here is drawn uniformly, up to this far on either side of its value.',
  }),
  normalSpread: namedNumbers({
    title: 'Normal spread',
    description: 'Each parameter named here gets a normal deviation, with this standard deviation.',
  }),
  ...material,
  particleRadius,
});

export type FormulaBody = z.output<typeof fields>;

export interface StartProgram {
  position: Expression[];
  velocity: Expression[];
  /** The parameters that are drawn at random, each from the set of random numbers at its index here. */
  drawn: string[];
  wgsl: string;
  uniforms: FormulaUniforms;
}

function drawnParameters(body: FormulaBody, parameters: string[]): string[] {
  for (const spread of SPREADS) {
    const unknown = Object.keys(body[spread]).find((each) => !parameters.includes(each));
    if (unknown !== undefined)
      throw new FieldError(
        [spread],
        `found ${JSON.stringify(unknown.slice(0, 40))}; allowed: the body's parameters (${parameters.join(', ') || 'it has none'})`,
      );
  }
  const drawn = parameters.filter((each) => SPREADS.some((spread) => Object.hasOwn(body[spread], each)));
  if (drawn.length <= LIMITS.drawnParameters) return drawn;
  throw new FieldError(
    [],
    `found ${drawn.length} parameters with a spread; allowed: at most ${LIMITS.drawnParameters}`,
  );
}

function compile(body: FormulaBody, parameters: string[]): StartProgram {
  requireParameterNames(parameters);
  const drawn = drawnParameters(body, parameters);
  const names = {
    position: parameters,
    velocity: [...new Set([...POSITION_NAMES, 'r', 'potential', ...parameters])],
  };
  const [position, velocity] = (['position', 'velocity'] as const).map((key) =>
    body[key].map((formula, axis) => parseField(formula, names[key], key, axis)),
  ) as [Expression[], Expression[]];

  const variables = drawn.map((each, index): [string, string] => [
    each,
    `drawn(given.draw${index}, key, ${index}u)`,
  ]);
  if (!parameters.includes('potential'))
    variables.push(['potential', 'potentialOf(sampleForces(forces, position))']);
  const [graph, writer] = [new Graph(), new WgslWriter(variables)];
  for (const [variable] of variables) graph.name(variable, POSITION);
  const [positionCode, velocityCode] = [position, velocity].map((vector) => {
    const lowered = vector.map((component) => lower(graph, component));
    const [values, fault] = [lowered.map(({ value }) => value), graph.sum(lowered.map((each) => each.fault))];
    return `${writer.statementsFor([...values, fault])} return vec4f(${vectorOf(values)}, ${nameOf(fault)});`;
  });
  const wgsl = `
    import package::bodies::formula_support::{drawn, undefinedStart};
    import package::bodies::initial_state::InitialState;
    import package::common::force_sample::potentialOf;
    import package::common::particle::NO_EXIT;
    import package::common::random::RandomKey;
    import package::generated::forces::{Forces, sampleForces};
    struct Parameters { ${drawn.map((_, index) => `draw${index}: vec3f,`).join(' ')} ${writer.members()} }
    fn positionOf(given: Parameters, key: RandomKey) -> vec4f { ${positionCode} }
    fn velocityOf(given: Parameters, key: RandomKey, forces: Forces, position: vec3f) -> vec4f { ${velocityCode} }
    fn initialState(given: Parameters, forces: Forces, firstKey: RandomKey) -> InitialState {
      var key = firstKey;
      for (var attempt = 0u; attempt < ${MAX_ATTEMPTS}u; attempt++) {
        let position = positionOf(given, key);
        let velocity = velocityOf(given, key, forces, position.xyz);
        if ((position.w == 0.0) && (velocity.w == 0.0)) { return InitialState(position.xyz, velocity.xyz, NO_EXIT, false, 1.0, vec3f()); }
        key.seed += ${ATTEMPT_STRIDE}u;
      }
      return undefinedStart();
    }`;
  return { position, velocity, drawn, wgsl, uniforms: writer.memberValues() };
}

const programs = recentCache<StartProgram>(32);

export function startProgramOf(body: FormulaBody): StartProgram {
  const names = [body.parameters, body.uniformSpread, body.normalSpread].map(Object.keys);
  return programs(JSON.stringify([body.position, body.velocity, names]), () => compile(body, names[0]!));
}

/** A drawn parameter's value, its uniform spread and its normal spread. */
export function distributionOf(body: FormulaBody, parameter: string): [number, number, number] {
  const numberIn = (numbers: Record<string, number>): number =>
    Object.hasOwn(numbers, parameter) ? numbers[parameter]! : 0;
  return [numberIn(body.parameters), numberIn(body.uniformSpread), numberIn(body.normalSpread)];
}

export const formula = defineBody({
  schema: fields
    .superRefine(compiles(startProgramOf))
    .meta({ title: 'Formula', description: 'Particles whose starts are given by formulas.' }),
  size: (body) => body.count,
  wgsl: (body) => startProgramOf(body).wgsl,
  structure: (body) => [startProgramOf(body).wgsl],
  maxAttempts: MAX_ATTEMPTS,
  uniforms(body) {
    const { drawn, uniforms } = startProgramOf(body);
    return {
      ...Object.fromEntries(drawn.map((each, index) => [`draw${index}`, distributionOf(body, each)])),
      ...uniforms(body.parameters, { dt: 0, epochTime: 0 }),
    };
  },
  fixedLaunch: (body) =>
    Object.fromEntries(
      SPREADS.map((spread) => [
        spread,
        Object.fromEntries(Object.keys(body[spread]).map((each) => [each, 0])),
      ]),
    ),
});
