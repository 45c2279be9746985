import { InputError, suggestion } from '../core/errors.ts';
import type { Vector } from '../scene/fields.ts';

function describe(value: unknown): string {
  if (value === undefined) return 'nothing';
  if (value instanceof Promise) return 'a promise that has not been awaited';
  if (typeof value === 'string') return JSON.stringify(value.slice(0, 60));
  if (typeof value === 'function' || typeof value === 'symbol') return `a ${typeof value}`;
  if (Array.isArray(value)) return `a list of ${value.length}`;
  if (value instanceof Map || value instanceof Set) return `a ${value.constructor.name}`;
  if (typeof value === 'object') return value ? 'an object' : 'null';
  return `${value as number}${typeof value === 'bigint' ? 'n' : ''}`;
}

export function refuse(name: string, found: unknown, allowed: string): never {
  throw new InputError(`${name}: found ${describe(found)}; allowed: ${allowed}`);
}

/** A list, a map or a promise would pass for an object without keys, and so be ignored in silence. */
export function requireObject(name: string, value: unknown, allowed: string): void {
  if (Object.prototype.toString.call(value) !== '[object Object]') refuse(name, value, allowed);
}

export function requireKeys(name: string, value: object, known: readonly string[]): void {
  requireObject(name, value, `an object with ${known.join(', ')}`);
  const stray = Object.keys(value).find((key) => !known.includes(key));
  if (stray === undefined) return;
  throw new InputError(
    `${name}.${stray}: found an unknown key.${suggestion(stray, known)} Allowed: ${known.join(', ')}`,
  );
}

export function requireWholeNumber(name: string, value: number, most: number): number {
  if (Number.isInteger(value) && value >= 0 && value <= most) return value;
  return refuse(
    name,
    value,
    most < 0 ? 'nothing, as there are no particles' : `a whole number from 0 to ${most}`,
  );
}

/** Deeper than any scene, and so the sign of a circle. */
const MAX_DEPTH = 16;
const JSON_VALUES = 'what JSON can hold, and typed arrays';

/** A copy that holds only what JSON can. Typed arrays are welcome wherever a list is. */
export function toJsonValue(value: unknown, path: readonly string[]): unknown {
  if (ArrayBuffer.isView(value)) return toJsonValue(Array.from(value as Float64Array), path);
  if (['bigint', 'function', 'symbol'].includes(typeof value) || path.length > MAX_DEPTH)
    refuse(path.join('.') || 'scene', value, JSON_VALUES);
  if (typeof value !== 'object' || value === null) return value;
  const within = (item: unknown, key: string | number): unknown =>
    typeof item === 'number' ? item : toJsonValue(item, [...path, String(key)]);
  if (Array.isArray(value)) return value.map(within);
  requireObject(path.join('.') || 'scene', value, JSON_VALUES);
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, within(item, key)]));
}

export function toNumbers(name: string, value: unknown, length?: number): number[] {
  const list = toJsonValue(value, [name]);
  if (!Array.isArray(list) || list.length !== (length ?? list.length))
    return refuse(name, list, `a list of ${length === undefined ? '' : `${length} `}numbers`);
  const stray = list.findIndex((item) => !Number.isFinite(item));
  return stray < 0 ? (list as number[]) : refuse(`${name}.${stray}`, list[stray], 'a finite number');
}

export function toVector(name: string, value: unknown): Vector {
  return toNumbers(name, value, 3) as Vector;
}
