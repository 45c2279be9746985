import { parseNumber } from '../scene/edit.ts';
import { InputError } from '../core/errors.ts';
import { LIMITS } from '../scene/limits.ts';

export const MAX_SWEEP_VALUES = LIMITS.sweepValues;

/** Rounds to 12 significant digits, so that a computed 0.30000000000000004 reads as 0.3. */
export function dropRoundingNoise(value: number): number {
  return Number(value.toPrecision(12));
}

/** Like numpy's `linspace`: both ends are included. */
export function evenlySpaced(from: number, to: number, count: number): number[] {
  const found = `found ${count} values from ${from} to ${to}`;
  if (!Number.isFinite(from) || !Number.isFinite(to))
    throw new InputError(`${found}; allowed: a number at each end`);
  if (!Number.isInteger(count) || count < 1 || count > MAX_SWEEP_VALUES)
    throw new InputError(`${found}; allowed: from 1 to ${MAX_SWEEP_VALUES} values, such as 50:150:21`);
  if ((from === to) !== (count === 1))
    throw new InputError(`${found}; allowed: two different ends and at least 2 values, such as 50:150:21`);
  return Array.from({ length: count }, (_, at) =>
    at === 0
      ? from
      : at === count - 1
        ? to
        : dropRoundingNoise((from * (count - 1 - at) + to * at) / (count - 1)),
  );
}

function splitAssignment(
  text: string,
  allowed: string,
): { path: string; right: string; refuse: () => never } {
  const equals = text.indexOf('=');
  const refuse = (): never => {
    throw new InputError(`found ${JSON.stringify(text)}; allowed: ${allowed}`);
  };
  if (equals < 1) refuse();
  return { path: text.slice(0, equals).trim(), right: text.slice(equals + 1), refuse };
}

/** Parses `PATH=80,100,113` or `PATH=FROM:TO:COUNT`. `spaced` is set for the second form. */
export function parseValues(text: string): { path: string; values: number[]; spaced: boolean } {
  const { path, right, refuse } = splitAssignment(
    text,
    'PATH=A,B,C or PATH=FROM:TO:COUNT, such as forces.mobius.gm=50:150:21',
  );
  const spaced = right.includes(':');
  const numbers = right.split(spaced ? ':' : ',').map(parseNumber);
  if (!numbers.every(Number.isFinite) || (spaced && numbers.length !== 3)) refuse();
  return { path, spaced, values: spaced ? evenlySpaced(numbers[0]!, numbers[1]!, numbers[2]!) : numbers };
}

export interface Axis {
  path: string;
  from: number;
  to: number;
}

/** Parses `PATH=FROM:TO`. */
export function parseAxis(text: string): Axis {
  const { path, right, refuse } = splitAssignment(text, 'PATH=FROM:TO, such as azimuthDeg=0:720');
  const numbers = right.split(':').map(parseNumber);
  if (!numbers.every(Number.isFinite) || numbers.length !== 2) refuse();
  return { path, from: numbers[0]!, to: numbers[1]! };
}
