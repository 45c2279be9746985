import type { WebGPURenderer } from 'three/webgpu';
import type { GpuBackend } from '../src/gpu/backend.ts';
import type { GpuContext } from '../src/gpu/device/context.ts';

/** What every workload is given. Sizes are in proportion to `count`. */
export interface Bench {
  backend: GpuBackend;
  three: WebGPURenderer;
  count: number;
}

type Target = { atLeast: number } | { atMost: number };

export interface Figure {
  label: string;
  unit: string;
  median: number;
  least: number;
  most: number;
  rounds: number;
  target?: Target & { reached: boolean };
}

export interface Row {
  workload: string;
  figures: Figure[];
  /** What was found right before anything was timed. */
  checked?: string;
  /** Of our state after the warm-up, so it does not depend on how long the rounds were. */
  hash?: string;
  notes?: string[];
}

/** `run` does `work` units, and need not wait for the GPU. */
export interface Side {
  work: number;
  run: () => unknown;
}

const [LEAST_ROUNDS, MOST_ROUNDS] = [3, 7];
/** Slow work gets fewer rounds. */
const RACE_MS = 15_000;
const LEAST_ROUND_MS = 150;
const LEAST_ROUND_TRIPS = 100;

export const medianOf = (values: number[]): number =>
  values.toSorted((one, other) => one - other)[values.length >> 1];

export function figure(label: string, unit: string, values: number[], target?: Target): Figure {
  const median = medianOf(values);
  const reached = target && ('atLeast' in target ? median >= target.atLeast : median <= target.atMost);
  const spread = { least: Math.min(...values), most: Math.max(...values), rounds: values.length };
  return { label, unit, median, ...spread, ...(target && { target: { ...target, reached: reached! } }) };
}

/** Round by round, so that a slow spell on the machine cancels. */
export const ratios = (ours: number[], theirs: number[]): number[] =>
  ours.map((rate, round) => rate / theirs[round]);

/** Times work that is repeated until the wait for the GPU at its end is lost in it, and gives units a second. */
function stopwatch(gpu: GpuContext, { work, run }: Side, leastMs: number): () => Promise<number> {
  let repeats = 1;
  return async () => {
    for (;;) {
      const began = performance.now();
      for (let repeat = 0; repeat < repeats; repeat++) await run();
      await gpu.idle();
      const ms = performance.now() - began;
      if (ms >= leastMs) return (1000 * work * repeats) / ms;
      // A call that only queues can look far quicker than it is.
      repeats = Math.ceil(repeats * Math.min((1.5 * leastMs) / ms, 32));
    }
  };
}

/** Runs each side once to warm it up, then `check`, and then times the sides in turn. Gives each one's rates. */
export async function race<Findings>(
  gpu: GpuContext,
  sides: Side[],
  check?: () => Promise<Findings>,
  mostRounds = MOST_ROUNDS,
): Promise<{ rates: number[][]; findings: Findings }> {
  for (const { run } of sides) await run();
  const leastMs = Math.max(LEAST_ROUND_MS, LEAST_ROUND_TRIPS * Math.min(await gpu.roundTripMs(), 5));
  const findings = (await check?.())!;
  const watches = sides.map((side) => stopwatch(gpu, side, leastMs));
  const rates = sides.map((): number[] => []);
  const began = performance.now();
  for (let round = 1; round <= mostRounds; round++) {
    for (const [side, watch] of watches.entries()) rates[side].push(await watch());
    if (round >= LEAST_ROUNDS && round % 2 === 1 && performance.now() - began > RACE_MS) break;
  }
  return { rates, findings };
}

/** The index of the side that does most work a second, by a short trial. */
export async function fastest(gpu: GpuContext, sides: Side[]): Promise<number> {
  const medians = (await race(gpu, sides, undefined, LEAST_ROUNDS)).rates.map(medianOf);
  return medians.indexOf(Math.max(...medians));
}

export function requireAgreement(agrees: boolean, finding: string): string {
  if (!agrees) throw new Error(`A result is wrong, so no speeds are given: ${finding}.`);
  return finding;
}
