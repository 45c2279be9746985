// What the scene's fields with formulas share: their schemas, the names of parameters, and errors with a field's path.
import * as z from 'zod';
import { InputError } from '../../core/errors.ts';
import { LARGEST_NUMBER, type FieldInfo } from '../fields.ts';
import { LIMITS } from '../limits.ts';
import { POSITION_NAMES, VELOCITY_NAMES } from './lower.ts';
import { FUNCTIONS, parseFormula, type Expression } from './parse.ts';

export const VARIABLES = [...POSITION_NAMES, ...VELOCITY_NAMES, 't', 'r'];
/** The parser takes the last four for words of its own. */
const RESERVED = new Set([...VARIABLES, ...Object.keys(FUNCTIONS), 'pi', 'true', 'false', 'null', 'this']);
const PARAMETER_NAME = /^\p{L}[\p{L}\d_]{0,31}$/u;

type FieldPath = (string | number)[];
type Component = z.ZodUnion<[z.ZodString, z.ZodNumber]>;

const number = z.number().min(-LARGEST_NUMBER).max(LARGEST_NUMBER);

export function formulaVector(
  info: FieldInfo,
): z.ZodDefault<z.ZodTuple<[Component, Component, Component], null>> {
  const component: Component = z.union([z.string(), number]);
  return z
    .tuple([component, component, component])
    .default((): [string, string, string] => ['0', '0', '0'])
    .meta({ ...info, formula: true });
}

export function namedNumbers(info: FieldInfo): z.ZodDefault<z.ZodRecord<z.ZodString, z.ZodNumber>> {
  return z
    .record(z.string(), number)
    .default(() => ({}))
    .meta({ ...info });
}

/** An error in a formula, with the path of its field. */
export class FieldError extends InputError {
  readonly path: FieldPath;

  constructor(path: FieldPath, message: string) {
    super(message);
    this.path = path;
  }
}

export function requireParameterNames(names: readonly string[]): void {
  if (names.length > LIMITS.formulaParameters)
    throw new FieldError(
      ['parameters'],
      `found ${names.length}; allowed: at most ${LIMITS.formulaParameters}`,
    );
  const refused = names.find((name) => !PARAMETER_NAME.test(name) || RESERVED.has(name));
  if (refused !== undefined)
    throw new FieldError(
      ['parameters'],
      `found the name ${JSON.stringify(refused.slice(0, 40))}; allowed: up to 32 letters, digits and _ that begin with a letter, and name no variable or function`,
    );
}

export function parseField(
  formula: string | number,
  names: readonly string[],
  ...path: FieldPath
): Expression {
  try {
    return parseFormula(String(formula), names);
  } catch (error) {
    throw error instanceof InputError ? new FieldError(path, error.message) : error;
  }
}

/** A schema's refinement, which reports the InputError that `compile` throws. */
export function compiles<Value>(
  compile: (value: Value) => unknown,
): (value: Value, context: z.RefinementCtx) => void {
  return (value, context) => {
    try {
      compile(value);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      context.addIssue({
        code: 'custom',
        // The checks of the whole scene need formulas that compile.
        continue: false,
        message: error.message,
        path: error instanceof FieldError ? error.path : [],
      });
    }
  };
}
