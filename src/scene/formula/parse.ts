// Turns a user's formula into a tree of known operations. No other code reads a formula's text.
import jsep from 'jsep';
import { InputError, messageOf, suggestion } from '../../core/errors.ts';
import { LARGEST_NUMBER } from '../fields.ts';
import { LIMITS } from '../limits.ts';

/** Each function's number of arguments. */
// prettier-ignore
export const FUNCTIONS = {
  sin: 1, cos: 1, tan: 1, asin: 1, acos: 1, atan: 1, atan2: 2, sinh: 1, cosh: 1, tanh: 1, exp: 1, log: 1, log10: 1,
  sqrt: 1, pow: 2, hypot: 2, abs: 1, sign: 1, floor: 1, min: 2, max: 2,
} as const;
const OPERATORS = ['+', '-', '*', '/', '<', '<=', '>', '>=', '==', '!=', '&&', '||'] as const;
const ORDERINGS = ['<', '<=', '>', '>='];
export type Operation = keyof typeof FUNCTIONS | (typeof OPERATORS)[number] | '?';

/** A number, the name of a variable or a parameter, or an operation. */
export type Expression = number | string | { operation: Operation; operands: Expression[] };

/** The names that other languages have for the same things. */
const SYNONYMS = new Map([
  ['ln', 'log'],
  ['arctan', 'atan'],
  ['e', 'exp(1)'],
]);

// As a binary operator, a power would bind less tightly than a sign, and -x^2 would be (-x)^2. So it is read as a
// suffix of its base, which also groups a^b^c from the right.
for (const operator of ['^', '**']) jsep.removeBinaryOp(operator);
jsep.hooks.add('after-token', function (found) {
  if (!found.node) return;
  this.gobbleSpaces();
  const operator = ['^', '**'].find((each) => this.expr.startsWith(each, this.index));
  if (!operator) return;
  this.index += operator.length;
  const exponent = this.gobbleToken();
  if (!exponent) this.throwError(`Expected expression after ${operator}`);
  const callee = { type: 'Identifier', name: 'pow' };
  found.node = { type: 'CallExpression', callee, arguments: [found.node, exponent] };
});
// jsep leaves a number without calling that hook.
jsep.hooks.add('gobble-token', function (found) {
  if (/[\d.]/.test(this.char)) found.node = this.gobbleNumericLiteral();
});

function refuse(problem: string): never {
  throw new InputError(problem);
}

function hintFor(name: string, known: readonly string[]): string {
  return SYNONYMS.has(name) ? ` Did you mean "${SYNONYMS.get(name)}"?` : suggestion(name, known);
}

function functionCalled(
  { callee, arguments: given }: jsep.CallExpression,
  names: readonly string[],
): Operation {
  const name = callee.type === 'Identifier' ? (callee as jsep.Identifier).name : undefined;
  if (name === undefined || names.includes(name))
    refuse('found "(" straight after a value. A product needs *');
  const known = Object.keys(FUNCTIONS);
  if (!known.includes(name))
    refuse(`found the unknown function "${name}".${hintFor(name, known)} Allowed: ${known.join(', ')}`);
  const wanted = FUNCTIONS[name as keyof typeof FUNCTIONS];
  if (given.length !== wanted) refuse(`found ${given.length} arguments of ${name}; allowed: ${wanted}`);
  return name as Operation;
}

/** `visited` counts the operations so far, since a chain of comparisons repeats its middle terms. */
function convert(
  syntax: jsep.Expression,
  names: readonly string[],
  depth: number,
  visited = { count: 0 },
): Expression {
  if (++visited.count > LIMITS.formulaOperations)
    refuse(`found over ${LIMITS.formulaOperations} operations; allowed: at most that`);
  if (depth > LIMITS.formulaDepth)
    refuse(`found operations nested over ${LIMITS.formulaDepth} deep; allowed: at most that`);
  const node = syntax as jsep.CoreExpression;
  const inner = (operand: jsep.Expression): Expression => convert(operand, names, depth + 1, visited);
  if (node.type === 'Literal' && typeof node.value === 'number')
    return node.value <= LARGEST_NUMBER
      ? node.value
      : refuse(`found ${node.raw}; allowed: a number up to ${LARGEST_NUMBER}`);
  if (node.type === 'Identifier') {
    if (node.name === 'pi') return Math.PI;
    if (names.includes(node.name)) return node.name;
    refuse(
      `found the unknown name "${node.name}".${hintFor(node.name, names)} Allowed: ${names.join(', ')}, pi`,
    );
  }
  if (node.type === 'CallExpression')
    return { operation: functionCalled(node, names), operands: node.arguments.map(inner) };
  if (node.type === 'ConditionalExpression')
    return { operation: '?', operands: [node.test, node.consequent, node.alternate].map(inner) };
  if (node.type === 'UnaryExpression' && node.operator !== '~') {
    const operation = node.operator === '!' ? '==' : (node.operator as '+' | '-');
    return { operation, operands: [0, inner(node.argument)] };
  }
  if (node.type === 'BinaryExpression') {
    const operation = OPERATORS.find((each) => each === node.operator);
    if (!operation) refuse(`found the operator ${node.operator}; allowed: ${OPERATORS.join(' ')} ^ ! ? :`);
    const left = node.left as jsep.CoreExpression;
    // As in mathematics, a < b < c means a < b && b < c.
    if (
      ORDERINGS.includes(operation) &&
      left.type === 'BinaryExpression' &&
      ORDERINGS.includes(left.operator)
    )
      return {
        operation: '&&',
        operands: [inner(left), { operation, operands: [left.right, node.right].map(inner) }],
      };
    return { operation, operands: [left, node.right].map(inner) };
  }
  if (node.type === 'Compound')
    refuse(
      node.body.length === 0
        ? 'found no formula; allowed: one such as 0 or k*x^2'
        : 'found two values with no operator between them. A product needs *, and a decimal has a point',
    );
  return refuse('found something that is not arithmetic; allowed: numbers, names, operators and functions');
}

/** `names` are the variables and parameters that the formula may use. It throws an InputError that names the mistake. */
export function parseFormula(text: string, names: readonly string[]): Expression {
  if (text.length > LIMITS.formulaCharacters)
    refuse(`found ${text.length} characters; allowed: at most ${LIMITS.formulaCharacters}`);
  let syntax: jsep.Expression;
  try {
    // Text copied from a paper has typographic signs.
    syntax = jsep(text.replaceAll('−', '-').replaceAll(/[×·]/g, '*').replaceAll(/\s/g, ' '));
  } catch (error) {
    const reason = messageOf(error);
    refuse(
      `found a formula that cannot be read. ${reason}${/start with a number/.test(reason) ? '. A product needs *' : ''}`,
    );
  }
  return convert(syntax, names, 0);
}

export function usesAny(expression: Expression, names: readonly string[]): boolean {
  if (typeof expression !== 'object') return typeof expression === 'string' && names.includes(expression);
  return expression.operands.some((operand) => usesAny(operand, names));
}
