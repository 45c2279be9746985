import { VELOCITY_NAMES } from './lower.ts';
import { usesAny, type Expression, type Operation } from './parse.ts';

const COMPARING: readonly Operation[] = ['<', '<=', '>', '>=', 'min', 'max'];

function ownSwitch(operation: Operation, operands: Expression[]): Expression | undefined {
  if (COMPARING.includes(operation)) return { operation: '-', operands };
  if (operation === 'abs' || operation === 'sign') return operands[0];
  if (operation !== 'floor') return undefined;
  return { operation: 'sin', operands: [{ operation: '*', operands: [Math.PI, operands[0]!] }] };
}

/** The switching functions of a formula: each changes its sign on a surface where the formula or its slope may jump. */
export function switchesOf(expression: Expression): Expression[] {
  if (typeof expression !== 'object') return [];
  const own = ownSwitch(expression.operation, expression.operands);
  const isSurface = own !== undefined && usesAny(own, ['x', 'y', 'z', 'r']) && !usesAny(own, VELOCITY_NAMES);
  return [...(isSurface ? [own] : []), ...expression.operands.flatMap(switchesOf)];
}
