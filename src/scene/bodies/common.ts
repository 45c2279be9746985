import * as z from 'zod';
import { LARGEST_NUMBER, optionalQuantity, integer } from '../fields.ts';
import { LIMITS } from '../limits.ts';
import { longList, MAX_REPORTED } from '../long-list.ts';

export const count = integer(
  1000,
  { min: 0, max: LIMITS.particles },
  {
    title: 'Count',
    description: 'Number of particles.',
  },
);

/** The index of a particle within its body. */
export const index = z.int().min(0).max(LARGEST_NUMBER);

export function isIndex(value: unknown): boolean {
  return Number.isSafeInteger(value) && (value as number) >= 0;
}

/** Whether the value is a list of so many numbers that fit in an f32. */
export function isNumbers(value: unknown, length: number): boolean {
  return (
    Array.isArray(value) &&
    value.length === length &&
    value.findIndex((part) => typeof part !== 'number' || !(Math.abs(part) <= LARGEST_NUMBER)) < 0
  );
}

export const pinned = longList(index, isIndex)
  .default(() => [])
  .meta({
    title: 'Pinned',
    description: 'The particles that no force moves, counted from 0 within the body.',
  });

export function requirePinsWithin(pins: readonly number[], size: number, context: z.RefinementCtx): void {
  let refused = 0;
  for (const [at, pin] of pins.entries()) {
    if (pin < size || refused++ >= MAX_REPORTED) continue;
    context.addIssue({
      code: 'custom',
      path: ['pinned', at],
      message: `found ${pin}; allowed: an index below the body's ${size} particles`,
    });
  }
}

/** The field of a launch angle, which is drawn at random unless it is given. */
export function fixedAngle(
  title: string,
  slider: [number, number],
  meaning: string,
): z.ZodOptional<z.ZodNumber> {
  const description = `${meaning} Random if left out.`;
  return optionalQuantity(
    {},
    { title, unit: '°', slider, toggle: `One ${title.toLowerCase()}`, advanced: true, description },
  );
}

/**
 * The random draw that would give a fixed angle, where draws from 0 to 1 span `spanDeg` and start `offsetDeg` below 0.
 * It is −1 for an angle that is left out, which tells the shader to draw one.
 */
export function drawForAngle(
  angleDeg: number | undefined,
  spanDeg: number,
  offsetDeg = 0,
  periodDeg = spanDeg,
): number {
  return angleDeg === undefined
    ? -1
    : ((((angleDeg + offsetDeg) % periodDeg) + periodDeg) % periodDeg) / spanDeg;
}

/** Sets the angles that would be random to 0. */
export function fixedAngles({
  azimuthDeg = 0,
  headingDeg = 0,
}: {
  azimuthDeg?: number;
  headingDeg?: number;
}): { azimuthDeg: number; headingDeg: number } {
  return { azimuthDeg, headingDeg };
}
