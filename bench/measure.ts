// Timing, and the types of the report. The fields of Metric and Row are the keys of the JSON output.
import type { WebGPURenderer } from 'three/webgpu';
import type { GpuBackend } from '../src/gpu/backend.ts';
import type { GpuContext } from '../src/gpu/device/context.ts';

/** What every workload is given. */
export interface BenchContext {
  backend: GpuBackend;
  /** three.js, on the same device as the backend. */
  three: WebGPURenderer;
  /** The particle count from --count. Workloads scale their scenes in proportion to it. */
  count: number;
}

export type Target = { atLeast: number } | { atMost: number };

/** One measured quantity: its median, minimum and maximum over the rounds. */
export interface Metric {
  label: string;
  unit: string;
  median: number;
  least: number;
  most: number;
  rounds: number;
  target?: Target & { reached: boolean };
}

/** The results of one workload at one setting. */
export interface Row {
  workload: string;
  figures: Metric[];
  /** The correctness checks that passed before anything was timed. */
  checked?: string;
  /** Halftwist's state hash. It is taken after the warm-up, so it does not depend on the length of the rounds. */
  hash?: string;
  notes?: string[];
}

/** One implementation to be timed. */
export interface Candidate {
  /** The units of work in one call of `run`, such as particle-steps. */
  work: number;
  /** This may only submit the work: the timer waits for the GPU. */
  run: () => unknown;
}

/** For each candidate, its units of work per second in each round. */
type Rates<Candidates> = { [Index in keyof Candidates]: number[] };

const [MIN_ROUNDS, MAX_ROUNDS] = [3, 7];
/** Past this time the rounds end at the next odd count, which has an exact median. */
const TIME_BUDGET_MS = 15_000;
const MIN_ROUND_MS = 150;
/** A round lasts at least this many round trips to the GPU, so that its one wait is negligible. */
const MIN_ROUND_TRIPS = 100;

export const medianOf = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1]!;

export function metric(label: string, unit: string, values: number[], target?: Target): Metric {
  const median = medianOf(values);
  const range = { least: Math.min(...values), most: Math.max(...values), rounds: values.length };
  if (!target) return { label, unit, median, ...range };
  const reached = 'atLeast' in target ? median >= target.atLeast : median <= target.atMost;
  return { label, unit, median, ...range, target: { ...target, reached } };
}

/** Divides round by round, so that drift in the machine's speed cancels. */
export const ratios = (numerators: number[], denominators: number[]): number[] =>
  numerators.map((value, round) => value / denominators[round]!);

/** Returns a function that times one round of at least `minMs`, and gives the units of work per second. */
function roundTimer(gpu: GpuContext, { work, run }: Candidate, minMs: number): () => Promise<number> {
  let repeats = 1;
  return async () => {
    for (;;) {
      const start = performance.now();
      for (let repeat = 0; repeat < repeats; repeat++) await run();
      await gpu.idle();
      const ms = performance.now() - start;
      if (ms >= minMs) return (1000 * work * repeats) / ms;
      // The growth is capped, because a call that only queues work can look far quicker than it is.
      repeats = Math.ceil(repeats * Math.min((1.5 * minMs) / ms, 32));
    }
  };
}

/** Runs each candidate once to warm it up, then `check`, and then times the candidates in interleaved rounds. */
export async function timeInterleaved<const Candidates extends readonly Candidate[], CheckResult>(
  gpu: GpuContext,
  candidates: Candidates,
  check: () => Promise<CheckResult>,
  maxRounds = MAX_ROUNDS,
): Promise<{ rates: Rates<Candidates>; checkResult: CheckResult }> {
  for (const { run } of candidates) await run();
  const minMs = Math.max(MIN_ROUND_MS, MIN_ROUND_TRIPS * Math.min(await gpu.roundTripMs(), 5));
  const checkResult = await check();
  const timers = candidates.map((candidate) => roundTimer(gpu, candidate, minMs));
  const rates = candidates.map((): number[] => []);
  const start = performance.now();
  for (let round = 1; round <= maxRounds; round++) {
    for (const [index, timeRound] of timers.entries()) rates[index]!.push(await timeRound());
    if (round >= MIN_ROUNDS && round % 2 === 1 && performance.now() - start > TIME_BUDGET_MS) break;
  }
  return { rates: rates as Rates<Candidates>, checkResult };
}

/** The index of the candidate with the highest throughput in a short trial. */
export async function fastestIndex(gpu: GpuContext, candidates: Candidate[]): Promise<number> {
  const { rates } = await timeInterleaved(gpu, candidates, async () => {}, MIN_ROUNDS);
  const medians = rates.map(medianOf);
  return medians.indexOf(Math.max(...medians));
}

/** Returns the description of a correctness check for the report, or throws it if the check failed. */
export function requireCorrect(passed: boolean, description: string): string {
  if (!passed) throw new Error(`A result is wrong, so no speeds are given: ${description}.`);
  return description;
}
