// Evaluates a formula's tree in f64 with dual numbers, which carry three partial derivatives beside each value. The GPU
// differentiates symbolically, so the two share only the parser. An undefined value is NaN.
import type { Expression, Operation } from '../../scene/formula/parse.ts';

/** A value, and then its three partial derivatives. */
export type Dual = Float64Array;

type Binary = (a: number, b: number) => number;
/** An operation's value, and its derivatives with respect to each operand. One that is left out is 0. */
type Rule = [value: Binary, byFirst?: Binary, bySecond?: Binary];

const { abs, cos, cosh, exp, hypot, log, sin, sinh, sqrt } = Math;

/** A derivative that is infinite at a single point counts as 0 there. */
const over: Binary = (a, b) => (b === 0 ? 0 : a / b);

const RULES: Record<Exclude<Operation, '?' | '&&' | '||' | '+' | '-' | '*'>, Rule> = {
  '/': [(a, b) => (b === 0 ? NaN : a / b), (_, b) => 1 / b, (a, b) => -a / b / b],
  pow: [
    (a, b) => (a === 0 && b < 0 ? NaN : a ** b),
    (a, b) => (a === 0 && b < 1 ? 0 : b * a ** (b - 1)),
    (a, b) => (a === 0 ? 0 : a ** b * log(abs(a))),
  ],
  '<': [(a, b) => Number(a < b)],
  '<=': [(a, b) => Number(a <= b)],
  '>': [(a, b) => Number(a > b)],
  '>=': [(a, b) => Number(a >= b)],
  '==': [(a, b) => Number(a === b)],
  '!=': [(a, b) => Number(a !== b)],
  sin: [sin, cos],
  cos: [cos, (a) => -sin(a)],
  tan: [Math.tan, (a) => cos(a) ** -2],
  asin: [Math.asin, (a) => over(1, sqrt(1 - a * a))],
  acos: [Math.acos, (a) => over(-1, sqrt(1 - a * a))],
  atan: [Math.atan, (a) => 1 / (1 + a * a)],
  // Adding 0 turns −0 into 0, which a GPU need not tell apart.
  atan2: [
    (y, x) => Math.atan2(y + 0, x + 0),
    (y, x) => over(x, x * x + y * y),
    (y, x) => over(-y, x * x + y * y),
  ],
  sinh: [sinh, cosh],
  cosh: [cosh, sinh],
  tanh: [Math.tanh, (a) => cosh(a) ** -2],
  exp: [exp, exp],
  log: [(a) => (a > 0 ? log(a) : NaN), (a) => 1 / a],
  log10: [(a) => (a > 0 ? Math.log10(a) : NaN), (a) => Math.LOG10E / a],
  sqrt: [sqrt, (a) => over(0.5, sqrt(a))],
  hypot: [hypot, (a, b) => over(a, hypot(a, b)), (a, b) => over(b, hypot(a, b))],
  abs: [abs, Math.sign],
  sign: [Math.sign],
  floor: [Math.floor],
  min: [Math.min, (a, b) => Number(a <= b), (a, b) => Number(a > b)],
  max: [Math.max, (a, b) => Number(a >= b), (a, b) => Number(a < b)],
};

export function dualOf(value = 0): Dual {
  return Float64Array.of(value, 0, 0, 0);
}

function varies(dual: Dual): boolean {
  return dual[1] !== 0 || dual[2] !== 0 || dual[3] !== 0;
}

function addScaled(sum: Dual, term: Dual, factor: number): void {
  for (let at = 1; at < 4; at++) sum[at]! += factor * term[at]!;
}

/** Sets `result` to an operation's value, and by the chain rule to its derivatives. */
function chained(result: Dual, value: number, a: Dual, byFirst: number, b: Dual, bySecond: number): Dual {
  result[0] = Number.isNaN(a[0]! + b[0]!) ? NaN : value;
  result[1] = result[2] = result[3] = 0;
  // The slope of a constant operand is left alone, since it may be infinite.
  if (varies(a)) addScaled(result, a, byFirst);
  if (varies(b)) addScaled(result, b, bySecond);
  return result;
}

function conditional(test: () => Dual, whenTrue: () => Dual, whenFalse: () => Dual): () => Dual {
  return () => {
    const condition = test();
    return Number.isNaN(condition[0]) ? condition : condition[0] === 0 ? whenFalse() : whenTrue();
  };
}

/** A function that evaluates the expression with the present contents of `named`. Its result is reused by its next call. */
export function dualEvaluatorOf(expression: Expression, named: ReadonlyMap<string, Dual>): () => Dual {
  if (typeof expression !== 'object') {
    const leaf = typeof expression === 'number' ? dualOf(expression) : named.get(expression)!;
    return () => leaf;
  }
  const { operation, operands } = expression;
  const evaluatorOf = (operand: Expression = 0): (() => Dual) => dualEvaluatorOf(operand, named);
  const first = evaluatorOf(operands[0]);
  if (operation === '?') return conditional(first, evaluatorOf(operands[1]), evaluatorOf(operands[2]));
  if (operation === '&&' || operation === '||') {
    const truth = evaluatorOf({ operation: '!=', operands: [operands[1]!, 0] });
    return operation === '&&'
      ? conditional(first, truth, evaluatorOf(0))
      : conditional(first, evaluatorOf(1), truth);
  }

  const [second, result] = [evaluatorOf(operands[1]), dualOf()];
  // Most operations are these, and a call through a rule costs many times their arithmetic.
  if (operation === '*')
    return () => {
      const a = first();
      const b = second();
      return chained(result, a[0]! * b[0]!, a, b[0]!, b, a[0]!);
    };
  if (operation === '+' || operation === '-') {
    const sign = operation === '+' ? 1 : -1;
    return () => {
      const a = first();
      const b = second();
      return chained(result, a[0]! + sign * b[0]!, a, 1, b, sign);
    };
  }
  const [value, byFirst, bySecond] = RULES[operation];
  return () => {
    const a = first();
    const b = second();
    const aValue = a[0]!;
    const bValue = b[0]!;
    result[0] = Number.isNaN(aValue + bValue) ? NaN : value(aValue, bValue);
    result[1] = result[2] = result[3] = 0;
    if (byFirst && varies(a)) addScaled(result, a, byFirst(aValue, bValue));
    if (bySecond && varies(b)) addScaled(result, b, bySecond(aValue, bValue));
    return result;
  };
}
