// An observable is a formula of a particle's state. Events, colours and Poincaré sections are given by them.
import { recentCache } from '../../core/cache.ts';
import type { Forces } from '../forces/index.ts';
import { parseField, VARIABLES } from './fields.ts';
import { Graph, POSITION, TIME, VELOCITY } from './graph.ts';
import { lower } from './lower.ts';
import type { Expression } from './parse.ts';
import { nameOf, WgslWriter, type FormulaUniforms } from './wgsl.ts';

export interface Observables {
  expressions: Expression[];
  dependsOnTime: boolean;
  /** In steps through the Möbius field. */
  cost: number;
  /**
   * A module with `struct Parameters` and two functions of those and an `ObservedState`. `value` gives the first formula's
   * value, and a number that is above 0 where that is undefined. `firstTrue` counts from 1, and gives 0 if none is true.
   */
  wgsl: string;
  uniforms: FormulaUniforms;
}

/** Observables can use the parameters of the custom force. */
export function parametersOf({ custom }: Forces): Record<string, number> {
  return custom?.parameters ?? {};
}

function compile(expressions: Expression[], parameters: string[]): Observables {
  const graph = new Graph();
  if (!parameters.includes('energy')) graph.name('energy', POSITION | VELOCITY);
  const lowered = expressions.map((expression) => lower(graph, expression));
  const outputs = lowered.flatMap(({ value, fault }) => [value, fault]);
  const writer = new WgslWriter([['energy', 'state.energy']]);
  const start = `let position = state.position; let velocity = state.velocity; let time = state.time;
    ${writer.statementsFor(outputs)}`;
  const first = lowered.reduceRight(
    (later, { value, fault }, index) =>
      `select(${later}, ${index + 1}u, (${nameOf(value)} != 0.0) & (${nameOf(fault)} == 0.0))`,
    '0u',
  );
  return {
    expressions,
    dependsOnTime: outputs.some(({ dependsOn }) => dependsOn & TIME),
    cost: writer.cost,
    wgsl: `
      import package::step::observe::ObservedState;
      struct Parameters { ${writer.members()} }
      fn value(given: Parameters, state: ObservedState) -> vec2f { ${start} return vec2f(${outputs.slice(0, 2).map(nameOf).join(', ')}); }
      fn firstTrue(given: Parameters, state: ObservedState) -> u32 { ${start} return ${first}; }`,
    uniforms: writer.memberValues(),
  };
}

const compiled = recentCache<Observables>();

/** `pathOf` gives the path of a formula's field, for the FieldError that a mistake in it throws. */
export function observablesOf(
  formulas: readonly string[],
  forces: Forces,
  pathOf: (index: number) => (string | number)[] = () => [],
): Observables {
  const parameters = Object.keys(parametersOf(forces));
  const names = [...new Set([...VARIABLES, 'energy', ...parameters])];
  return compiled(JSON.stringify([formulas, parameters]), () =>
    compile(
      formulas.map((formula, index) => parseField(formula, names, ...pathOf(index))),
      parameters,
    ),
  );
}
