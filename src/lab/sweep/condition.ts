// A user's condition on the figures of an ensemble, such as `lost < 5% and 10 <= flight_time_median <= 30`.
import { InputError, messageOf } from '../../core/errors.ts';
import { Formulas } from '../../cpu/formula/evaluate.ts';
import { parseFormula, usesAny, type Expression } from '../../scene/formula/parse.ts';
import type { Scene } from '../../scene/schema.ts';
import type { EnsembleStatistics } from '../../simulation/statistics.ts';
import { quantitiesOf, type Quantity } from './quantities.ts';

/** Each quantity doubles the corners that confidence is judged at. */
const MAX_QUANTITIES = 8;
const TRUTH_OPERATIONS = ['<', '<=', '>', '>=', '==', '!=', '&&', '||'];

export interface Condition {
  holds(statistics: EnsembleStatistics): boolean;
  /** Whether it holds at both ends of the 95% confidence interval of each of its quantities, in every combination. */
  holdsSurely(statistics: EnsembleStatistics): boolean;
}

/** `lost < 5` would always hold, and must have been meant as 5%. */
function requireFractions(expression: Expression, quantities: ReadonlyMap<string, Quantity>): void {
  if (typeof expression !== 'object') return;
  const { operation, operands } = expression;
  const share = operands.find(
    (operand) => typeof operand === 'string' && quantities.get(operand)!.isShare,
  ) as string | undefined;
  const bound = operands.find((operand) => typeof operand === 'number' && operand > 1) as number | undefined;
  if (share && bound && TRUTH_OPERATIONS.includes(operation))
    throw new InputError(
      `found ${share} compared with ${bound}; allowed: a fraction up to 1, or a percentage such as ${bound}%`,
    );
  for (const operand of operands) requireFractions(operand, quantities);
}

function parseCondition(text: string, quantities: ReadonlyMap<string, Quantity>): Expression {
  const formula = text
    .replaceAll(/(?<![\w.])([\d.]+)\s*%/g, '($1/100)')
    .replaceAll(/\band\b/g, '&&')
    .replaceAll(/\bor\b/g, '||')
    .replaceAll('≤', '<=')
    .replaceAll('≥', '>=');
  const expression = parseFormula(formula, [...quantities.keys()]);
  if (typeof expression !== 'object' || !TRUTH_OPERATIONS.includes(expression.operation))
    throw new InputError('found no comparison; allowed: a condition such as lost < 5%');
  requireFractions(expression, quantities);
  return expression;
}

/** The condition does not hold where it needs a quantity that no flight has. */
export function conditionOf(text: string, scene: Scene, flyingIsLost: boolean): Condition {
  const quantities = quantitiesOf(scene, flyingIsLost);
  let expression: Expression;
  try {
    expression = parseCondition(text, quantities);
  } catch (error) {
    // Every exit repeats the names, which would make their list five times as long.
    throw new InputError(
      `The condition: ${messageOf(error).replace(/(turns_max), (\w+?)_flying,.*/, '$1, and each of these for one exit, as in $2_lost')}`,
    );
  }
  const used = [...quantities.keys()].filter((name) => usesAny(expression, [name]));
  if (used.length > MAX_QUANTITIES)
    throw new InputError(
      `The condition: found ${used.length} quantities; allowed: at most ${MAX_QUANTITIES}`,
    );
  const formulas = new Formulas([expression], used);
  const holdsAt = (values: readonly number[]): boolean => {
    for (const [at, name] of used.entries()) formulas.set(name, values[at]!);
    return Boolean(formulas.values()[0]);
  };
  const estimatesOf = (statistics: EnsembleStatistics): Record<'value' | 'low' | 'high', number>[] =>
    used.map((name) => quantities.get(name)!.estimateOf(statistics) ?? { value: NaN, low: NaN, high: NaN });
  return {
    holds: (statistics) => holdsAt(estimatesOf(statistics).map(({ value }) => value)),
    holdsSurely(statistics) {
      const estimates = estimatesOf(statistics);
      return Array.from({ length: 2 ** used.length }).every((_, corner) =>
        holdsAt(estimates.map(({ low, high }, at) => ((corner >> at) & 1 ? high : low))),
      );
    },
  };
}
