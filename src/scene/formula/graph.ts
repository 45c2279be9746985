// Formulas as a graph of a few primitives, in which equal subexpressions are one node and constants are folded.
import { InputError } from '../../core/errors.ts';
import { LIMITS } from '../limits.ts';

/** Each primitive's value in f64. A comparison gives 1 or 0. */
export const PRIMITIVES = {
  add: (a: number, b: number) => a + b,
  subtract: (a: number, b: number) => a - b,
  multiply: (a: number, b: number) => a * b,
  /** Only the host computes this one. */
  divide: (a: number, b: number) => a / b,
  /** The slope of a root at 0 counts as 0, as at the tip of a cone. */
  inverseOrZero: (a: number) => (a === 0 ? 0 : 1 / a),
  power: (a: number, b: number) => (a === 0 && b < 0 ? 0 : a ** b),
  sqrt: Math.sqrt,
  exp: Math.exp,
  log: Math.log,
  sin: Math.sin,
  cos: Math.cos,
  sinh: Math.sinh,
  tanh: Math.tanh,
  atan2: (y: number, x: number) => Math.atan2(y + 0, x + 0),
  abs: Math.abs,
  sign: Math.sign,
  floor: Math.floor,
  less: (a: number, b: number) => Number(a < b),
  equal: (a: number, b: number) => Number(a === b),
  select: (condition: number, whenTrue: number, whenFalse: number) =>
    condition === 0 ? whenFalse : whenTrue,
  /** A constant angular speed times the time, in rad. The GPU leaves out its whole turns. */
  phase: (angularSpeed: number, time: number) => angularSpeed * time,
};
export type Primitive = keyof typeof PRIMITIVES;

/** What a node's value can depend on, as bits. */
export const [PARAMETERS, TIME, POSITION, VELOCITY] = [1, 2, 4, 8];

export interface Node {
  /** Its index in the graph, which is above those of its operands. */
  id: number;
  kind: Primitive | 'number' | 'name';
  operands: Node[];
  dependsOn: number;
  value?: number;
  name?: string;
}

/** Whether the node is the same for all particles and times, so that the host can compute it. */
export function isUniform({ dependsOn }: Node): boolean {
  return dependsOn <= PARAMETERS;
}

export class Graph {
  private readonly nodes = new Map<string, Node>();

  number(value: number): Node {
    return this.intern(`${value}`, { kind: 'number', operands: [], dependsOn: 0, value });
  }

  name(name: string, dependsOn: number): Node {
    return this.intern(`name ${name}`, { kind: 'name', operands: [], dependsOn, name });
  }

  apply(kind: Primitive, ...given: (Node | number)[]): Node {
    const operands = given.map((each) => (typeof each === 'number' ? this.number(each) : each));
    if (kind === 'add' || kind === 'multiply') operands.sort((one, other) => one.id - other.id);
    const dependsOn = operands.reduce((bits, operand) => bits | operand.dependsOn, 0);
    return (
      this.simplified(kind, operands) ??
      this.intern(`${kind} ${operands.map(({ id }) => id).join()}`, { kind, operands, dependsOn })
    );
  }

  sum(terms: readonly Node[]): Node {
    return terms.reduce((sum, term) => this.apply('add', sum, term), this.number(0));
  }

  private simplified(kind: Primitive, operands: Node[]): Node | undefined {
    if (operands.every((operand) => operand.kind === 'number'))
      return this.number(
        (PRIMITIVES[kind] as (...all: number[]) => number)(...operands.map(({ value }) => value!)),
      );
    const [a, b, c] = operands as [Node, Node, Node];
    const otherThan = (value: number): Node | undefined =>
      a.value === value ? b : b.value === value ? a : undefined;
    if (kind === 'add') return otherThan(0);
    if (kind === 'subtract') return b.value === 0 ? a : undefined;
    if (kind === 'multiply') return otherThan(0) ? this.number(0) : otherThan(1);
    // A quotient and its derivatives then share one division. A divisor of 0 is a fault, whatever the value.
    if (kind === 'divide' && !operands.every(isUniform))
      return this.apply('multiply', a, this.apply('inverseOrZero', b));
    if (kind === 'select' && a.kind === 'number') return a.value === 0 ? c : b;
    return kind === 'select' && b === c ? b : undefined;
  }

  private intern(key: string, node: Omit<Node, 'id'>): Node {
    const { nodes } = this;
    if (nodes.size >= LIMITS.formulaOperations)
      throw new InputError(
        `found over ${LIMITS.formulaOperations} operations in the formulas and their derivatives; allowed: at most that`,
      );
    if (!nodes.has(key)) nodes.set(key, { ...node, id: nodes.size });
    return nodes.get(key)!;
  }
}

/** The nodes that the outputs need, each after its operands. It does not look below a node that `isLeaf`. */
export function inOrder(outputs: readonly Node[], isLeaf: (node: Node) => boolean = () => false): Node[] {
  const needed = new Set(outputs);
  for (const node of needed) if (!isLeaf(node)) for (const operand of node.operands) needed.add(operand);
  return [...needed].toSorted((one, other) => one.id - other.id);
}

/** A function that computes the outputs in f64 from the values of their names. */
export function evaluatorOf(outputs: readonly Node[]): (valueOf: (name: string) => number) => number[] {
  const nodes = inOrder(outputs);
  const values = new Float64Array((nodes.at(-1)?.id ?? 0) + 1);
  for (const { id, value = 0 } of nodes) values[id] = value;
  const names = nodes.filter(({ kind }) => kind === 'name');
  const operations = nodes.flatMap(({ id, kind, operands }) => {
    const [a = 0, b = 0, c = 0] = operands.map((operand) => operand.id);
    return kind === 'number' || kind === 'name' ? [] : [{ id, kind, compute: PRIMITIVES[kind], a, b, c }];
  });
  return (valueOf) => {
    for (const { id, name } of names) values[id] = valueOf(name!);
    // Most nodes are sums and products, and a call through `compute` costs many times their arithmetic.
    for (const { id, kind, compute, a, b, c } of operations) {
      if (kind === 'multiply') values[id] = values[a]! * values[b]!;
      else if (kind === 'add') values[id] = values[a]! + values[b]!;
      else if (kind === 'subtract') values[id] = values[a]! - values[b]!;
      else values[id] = compute(values[a]!, values[b]!, values[c]!);
    }
    return outputs.map(({ id }) => values[id]!);
  };
}
