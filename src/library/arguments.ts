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

/**
 * Requires a plain object. An array, a Map or a promise would look like an object without keys, and be silently
 * ignored.
 */
export function requireObject(name: string, value: unknown, allowed: string): void {
  if (Object.prototype.toString.call(value) !== '[object Object]') refuse(name, value, allowed);
}

export function requireKeys(name: string, value: object, known: readonly string[]): void {
  requireObject(name, value, `an object with ${known.join(', ')}`);
  const invalid = Object.keys(value).find((key) => !known.includes(key));
  if (invalid === undefined) return;
  throw new InputError(
    `${name}.${invalid}: found an unknown key.${suggestion(invalid, known)} Allowed: ${known.join(', ')}`,
  );
}

export function requireWholeNumber(name: string, value: number, max: number): number {
  if (Number.isInteger(value) && value >= 0 && value <= max) return value;
  return refuse(
    name,
    value,
    max < 0 ? 'nothing, as there are no particles' : `a whole number from 0 to ${max}`,
  );
}

/** No scene is nested this deeply, so a value that is must have a circular reference. */
const MAX_DEPTH = 16;
const JSON_VALUES = 'JSON values and typed arrays';

/** Deep-copies a value, turning typed arrays into arrays. It throws for anything else that JSON cannot hold. */
export function toJsonValue(value: unknown, path: readonly string[]): unknown {
  if (ArrayBuffer.isView(value)) return toJsonValue(Array.from(value as Float64Array), path);
  if (['bigint', 'function', 'symbol'].includes(typeof value) || path.length > MAX_DEPTH)
    refuse(path.join('.') || 'scene', value, JSON_VALUES);
  if (typeof value !== 'object' || value === null) return value;
  const convert = (item: unknown, key: string | number): unknown =>
    typeof item === 'number' ? item : toJsonValue(item, [...path, String(key)]);
  if (Array.isArray(value)) return value.map(convert);
  requireObject(path.join('.') || 'scene', value, JSON_VALUES);
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, convert(item, key)]));
}

export function toNumbers(name: string, value: unknown, length?: number): number[] {
  const list = toJsonValue(value, [name]);
  if (!Array.isArray(list) || list.length !== (length ?? list.length))
    return refuse(name, list, `a list of ${length === undefined ? '' : `${length} `}numbers`);
  const invalid = list.findIndex((item) => !Number.isFinite(item));
  return invalid < 0 ? (list as number[]) : refuse(`${name}.${invalid}`, list[invalid], 'a finite number');
}

export function toNumber(name: string, value: unknown): number {
  return Number.isFinite(value) ? (value as number) : refuse(name, value, 'a finite number');
}

/** Requires a function, if anything is given. */
export function requireFunction(name: string, value: unknown): void {
  if (value !== undefined && typeof value !== 'function') refuse(name, value, 'a function');
}

export function toBlob(name: string, value: unknown): Blob {
  if (value instanceof Blob) return value;
  if (value instanceof ArrayBuffer || ArrayBuffer.isView(value)) return new Blob([value as BufferSource]);
  return refuse(name, value, "a file's contents as a Blob or bytes. For text, pass new Blob([text])");
}

export function toVector(name: string, value: unknown): Vector {
  return toNumbers(name, value, 3) as Vector;
}
