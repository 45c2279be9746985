import { bodySize, pinsOf, type Body } from '../../scene/bodies/index.ts';
import type { Points } from '../../scene/bodies/points.ts';
import { isLinked, linkedPoints } from '../../scene/constraints/index.ts';

/** A listed point's start, as bodies/points.wgsl reads it. */
const LISTED_WORDS = 8;
export const LISTED_START_BYTES = 4 * LISTED_WORDS;

/** Anything smaller may be flushed to 0, which would make a very heavy particle a pin. */
const LEAST_NORMAL_F32 = 2 ** -126;

function listedStarts(points: Points, firstIndex: number, count: number): Float32Array<ArrayBuffer> {
  const { positions, velocities, mass } = points;
  const starts = new Float32Array(LISTED_WORDS * count);
  const pins = pinsOf(points);
  const linked = isLinked(points) ? linkedPoints(points) : [];
  for (let slot = 0; slot < count; slot++) {
    const index = firstIndex + slot;
    const lightness = typeof mass === 'number' ? 1 : Math.max(1 / mass[index]!, LEAST_NORMAL_F32);
    starts.set(
      [
        ...positions[index]!,
        ...(velocities?.[index] ?? [0, 0, 0]),
        pins.has(index) ? 0 : lightness,
        linked[index] ?? 0,
      ],
      LISTED_WORDS * slot,
    );
  }
  return starts;
}

/** What a body lists about a run of its particles: the starts of points, or a bit for each pin of a rope or cloth. */
export function listedData(
  body: Body,
  firstIndex: number,
  count: number,
): Float32Array<ArrayBuffer> | Uint32Array<ArrayBuffer> {
  if (body.type === 'points') return listedStarts(body, firstIndex, count);
  const pinnable = body.type === 'rope' || body.type === 'cloth';
  const bits = new Uint32Array(pinnable ? Math.ceil(bodySize(body) / 32) : 1);
  for (const pin of pinsOf(body)) bits[pin >> 5]! |= 1 << (pin % 32);
  return bits;
}
