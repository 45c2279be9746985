// The schedule on which an emitter's particles are born and removed.
import type { UniformValues } from '../uniform-values.ts';

/** Birth k, counted from 0, is at the time `firstBirth + k / rate`, and is life ⌊k / size⌋ of particle k mod size. */
export interface Emission {
  /** In s. */
  firstBirth: number;
  /** In 1/s. */
  rate: number;
  /** In s. */
  lifetime: number;
  /** The body's number of particles, which is the most that are present at once. */
  size: number;
  /** The number of births in all. It is infinite for a flow without end. */
  births: number;
}

/** The step in s, and the step count and the time in s at which it was set. */
export interface Timing {
  dt: number;
  epochStep: number;
  epochTime: number;
}

/**
 * Every birth is late by this fraction of the interval between two. With round numbers, births would otherwise fall
 * exactly on the ends of steps, and rounding would decide which step has them.
 */
const DELAY = 1 / 65521;
const WORD = 2 ** 32;

/** The births within a time. A product that is whole but for rounding counts as whole. */
function birthsWithin(rate: number, seconds: number): number {
  return Math.ceil(rate * seconds * (1 - 1e-14));
}

export function emissionAt(rate: number, lifetime: number, start: number, duration = Infinity): Emission {
  const size = birthsWithin(rate, Math.min(lifetime, duration));
  return { firstBirth: start + DELAY / rate, rate, lifetime, size, births: birthsWithin(rate, duration) };
}

/** `Steps` in shaders/step/schedule.wgsl. */
function stepsUniform(exact: number): UniformValues {
  const steps = Math.max(-1e20, Math.min(exact, 1e20));
  const units = (steps - Math.floor(steps)) * WORD;
  return { whole: Math.floor(steps) >>> 0, fraction: Math.floor(units), rest: units % 1, estimate: steps };
}

/** `Schedule` in shaders/step/schedule.wgsl. */
export function scheduleUniforms(
  { firstBirth, rate, lifetime, size, births }: Emission,
  { dt, epochStep, epochTime }: Timing,
): UniformValues {
  const fullLives = Math.min(Math.floor(births / size), WORD - 1);
  return {
    firstBirth: stepsUniform(epochStep + (firstBirth - epochTime) / dt),
    interval: stepsUniform(1 / rate / dt),
    period: stepsUniform(size / rate / dt),
    lifetime: stepsUniform(lifetime / dt),
    size,
    fullLives,
    lastBirths: fullLives < WORD - 1 ? births % size : 0,
  };
}
