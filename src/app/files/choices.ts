import { InputError } from '../../core/errors.ts';
import type { Scene } from '../../scene/schema.ts';

/** What the dialog asks an export for. */
export interface Choices {
  scene: Scene;
  /** A file's name without its ending. */
  stem: string;
  ending: string;
  number: (field: 'width' | 'height' | 'length' | 'rate' | 'seconds' | 'every') => number;
  text: (field: 'ids') => string;
}

export function requireWithin(
  name: string,
  value: number,
  least: number,
  most: number,
  whole = false,
): number {
  if (value >= least && value <= most && (!whole || Number.isInteger(value))) return value;
  throw new InputError(
    `${name}: found ${value}; allowed: ${whole ? 'a whole number from ' : ''}${least} to ${most}`,
  );
}

/** A scene's name may be a stranger's, so only its letters and digits are kept. */
export function stemOf({ name = '' }: Scene): string {
  const words = name
    .toLowerCase()
    .replaceAll("'", '')
    .match(/[\p{L}\p{N}]+/gu);
  return words?.join('-').slice(0, 60) ?? 'halftwist';
}
