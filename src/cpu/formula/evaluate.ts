import type { Expression } from '../../scene/formula/parse.ts';
import { parametersOf, type Observables } from '../../scene/formula/observable.ts';
import type { Forces } from '../../scene/forces/index.ts';
import type { Vec3 } from '../common/vector.ts';
import { dualEvaluatorOf, dualOf, type Dual } from './dual.ts';

/** Formulas of named numbers, in f64. A value is NaN where it is undefined. */
export class Formulas {
  private readonly named: Map<string, Dual>;
  private readonly evaluators: (() => Dual)[];

  constructor(expressions: readonly Expression[], names: readonly string[]) {
    this.named = new Map(names.map((name) => [name, dualOf()]));
    this.evaluators = expressions.map((expression) => dualEvaluatorOf(expression, this.named));
  }

  set(name: string, value: number): void {
    this.named.get(name)![0] = value;
  }

  setPosition(position: Vec3): void {
    this.set('x', position.x);
    this.set('y', position.y);
    this.set('z', position.z);
    this.set('r', position.length());
  }

  values(): number[] {
    return this.evaluators.map((evaluate) => evaluate()[0]!);
  }
}

/** What a formula can know of a particle. */
export interface ObservedState {
  position: Vec3;
  velocity: Vec3;
  /** Per unit mass, in m²/s². */
  energy: number;
  time: number;
}

/** The function that gives the values of observables in a state. */
export function observerOf({ expressions }: Observables, forces: Forces): (state: ObservedState) => number[] {
  const parameters = parametersOf(forces);
  const formulas = new Formulas(expressions, [
    'x',
    'y',
    'z',
    'r',
    'vx',
    'vy',
    'vz',
    't',
    'energy',
    ...Object.keys(parameters),
  ]);
  for (const [name, value] of Object.entries(parameters)) formulas.set(name, value);
  const hidesEnergy = Object.hasOwn(parameters, 'energy');
  return ({ position, velocity, energy, time }) => {
    formulas.setPosition(position);
    formulas.set('vx', velocity.x);
    formulas.set('vy', velocity.y);
    formulas.set('vz', velocity.z);
    formulas.set('t', time);
    if (!hidesEnergy) formulas.set('energy', energy);
    return formulas.values();
  };
}
