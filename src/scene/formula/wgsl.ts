// Writes a graph as WGSL. The text has only numbers and names made here, and nothing that a user typed.
import { LARGEST_NUMBER } from '../fields.ts';
import type { ForceContext } from '../forces/definition.ts';
import { rotationUniforms } from '../forces/rotation.ts';
import type { UniformValues } from '../uniform-values.ts';
import { evaluatorOf, inOrder, isUniform, type Node, type Primitive } from './graph.ts';

/** A step through the Möbius field takes about this many operations. */
const OPERATIONS_PER_STEP = 100;

/** Gives the values of a shader's `Parameters`. */
export type FormulaUniforms = (
  parameters: Readonly<Record<string, number>>,
  context: Pick<ForceContext, 'dt' | 'epochTime'>,
) => UniformValues;

const inFormula =
  (name: string) =>
  (...operands: string[]): string =>
    `package::common::formula::${name}(${operands.join(', ')})`;

const WGSL: Record<Exclude<Primitive, 'divide' | 'phase'>, (a: string, b: string, c: string) => string> = {
  add: (a, b) => `${a} + ${b}`,
  subtract: (a, b) => `${a} - ${b}`,
  multiply: (a, b) => `${a} * ${b}`,
  inverseOrZero: (a) => `select(1.0 / ${a}, 0.0, ${a} == 0.0)`,
  power: inFormula('power'),
  sqrt: (a) => `sqrt(${a})`,
  exp: inFormula('exponential'),
  log: inFormula('logarithm'),
  sin: (a) => `${inFormula('cosineAndSine')(a)}.y`,
  cos: (a) => `${inFormula('cosineAndSine')(a)}.x`,
  sinh: inFormula('hyperbolicSine'),
  tanh: inFormula('hyperbolicTangent'),
  atan2: inFormula('angleOf'),
  abs: (a) => `abs(${a})`,
  sign: (a) => `sign(${a})`,
  floor: (a) => `floor(${a})`,
  less: (a, b) => `f32(${a} < ${b})`,
  equal: (a, b) => `f32(${a} == ${b})`,
  select: (a, b, c) => `select(${b}, ${c}, ${a} == 0.0)`,
};

const VARIABLES: [name: string, wgsl: string][] = [
  ['x', 'position.x'],
  ['y', 'position.y'],
  ['z', 'position.z'],
  ['vx', 'velocity.x'],
  ['vy', 'velocity.y'],
  ['vz', 'velocity.z'],
  ['t', 'given.epochTime + (f32(time.steps) + time.fraction) * given.dt'],
];

/**
 * Writes the bodies of functions that have the arguments `given: Parameters`, `position`, `velocity` and `time`. It
 * collects what the host must compute for them, in f64.
 */
export class WgslWriter {
  /** The values of the members `uniform0`, `uniform1` and so on. */
  private readonly uniforms: Node[] = [];
  /** The angular speeds of the members `rotation0`, `rotation1` and so on, in rad/s. */
  private readonly rotations: Node[] = [];
  private readonly variables: Map<string, string>;
  /** The cost of the statements so far, in steps through the Möbius field. */
  cost = 0;

  /** `variables` has the WGSL for further names that differ from particle to particle. */
  constructor(variables: Iterable<[name: string, wgsl: string]> = []) {
    this.variables = new Map([...VARIABLES, ...variables]);
  }

  /** The statements that define `nameOf(output)` for each output. */
  statementsFor(outputs: readonly Node[]): string {
    const nodes = inOrder(outputs, (node) => isUniform(node) || node.kind === 'phase');
    this.cost += nodes.length / OPERATIONS_PER_STEP;
    return nodes.map((node) => `let ${nameOf(node)} = ${this.expressionOf(node)};`).join('\n');
  }

  /** The members of `Parameters`, once all statements are written. */
  members(): string {
    return [
      ...this.rotations.map((_, index) => `rotation${index}: package::common::rotation::Rotation,`),
      'dt: f32, epochTime: f32,',
      ...this.uniforms.map((_, index) => `uniform${index}: f32,`),
    ].join(' ');
  }

  /** What computes those members. */
  memberValues(): FormulaUniforms {
    const evaluators = [this.uniforms, this.rotations].map(evaluatorOf);
    return (parameters, context) => {
      // An undefined value is never used, since its fault is a uniform too.
      const [values, angularSpeeds] = evaluators.map((evaluate) =>
        evaluate((name) => parameters[name]!).map((value) => value || 0),
      ) as [number[], number[]];
      return {
        ...Object.fromEntries(values.map((value, index) => [`uniform${index}`, value])),
        ...Object.fromEntries(
          angularSpeeds.map((speed, index) => [`rotation${index}`, rotationUniforms(speed, context)]),
        ),
        dt: context.dt,
        epochTime: context.epochTime,
      };
    };
  }

  private expressionOf(node: Node): string {
    const { kind, operands, value = NaN } = node;
    const indexIn = (list: Node[], item: Node): number =>
      list.includes(item) ? list.indexOf(item) : list.push(item) - 1;
    // A literal that an f32 cannot hold would not compile.
    if (Math.abs(value) <= LARGEST_NUMBER) return `${Math.fround(value)}f`;
    if (kind === 'number' || kind === 'divide' || isUniform(node))
      return `given.uniform${indexIn(this.uniforms, node)}`;
    if (kind === 'name') return this.variables.get(node.name!)!;
    if (kind === 'phase')
      return inFormula('phaseOf')(`given.rotation${indexIn(this.rotations, operands[0]!)}`, 'time');
    return WGSL[kind](...(operands.map(nameOf) as [string, string, string]));
  }
}

export function nameOf({ id }: Node): string {
  return `node${id}`;
}

export function vectorOf(components: readonly Node[]): string {
  return `vec3f(${components.map(nameOf).join(', ')})`;
}
