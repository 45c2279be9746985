import { InputError } from '../../core/errors.ts';
import type { Scene } from '../../scene/schema.ts';

/** The options that the user has entered in the Files dialog. */
export interface ExportOptions {
  scene: Scene;
  /** The file's name without its extension. */
  baseName: string;
  extension: string;
  number: (field: 'width' | 'height' | 'length' | 'rate' | 'seconds' | 'every') => number;
  text: (field: 'ids') => string;
}

export function requireWithin(
  name: string,
  value: number,
  min: number,
  max: number,
  isInteger = false,
): number {
  if (value >= min && value <= max && (!isInteger || Number.isInteger(value))) return value;
  throw new InputError(
    `${name}: found ${value}; allowed: ${isInteger ? 'a whole number from ' : ''}${min} to ${max}`,
  );
}

/**
 * Makes a file name from the scene's name. That may come from an untrusted link, so only letters and digits are kept.
 */
export function baseNameOf({ name = '' }: Scene): string {
  const words = name
    .toLowerCase()
    .replaceAll("'", '')
    .match(/[\p{L}\p{N}]+/gu);
  return words?.join('-').slice(0, 60) ?? 'halftwist';
}
