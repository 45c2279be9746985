// How a scene's flights end, and how well they keep their energy, over time.
import { subtask, type TaskOptions } from '../core/task.ts';
import { InputError } from '../core/errors.ts';
import { particleCount } from '../scene/bodies/index.ts';
import type { Scene } from '../scene/schema.ts';
import type { Warning } from '../scene/warnings/remedies.ts';
import { diagnose } from '../simulation/accuracy/diagnose.ts';
import { withSimulation, type Backend } from '../simulation/backend.ts';
import { MAX_STEPS } from '../simulation/clock.ts';
import { stoppingAtFate } from '../simulation/ensemble.ts';
import { INVALID } from '../simulation/fates.ts';
import { binOf, binStart, type Histogram } from '../simulation/histogram.ts';
import { runSteps, stepsFor } from '../simulation/run.ts';
import {
  emptyGroup,
  flightCount,
  type EnsembleStatistics,
  type GroupStatistics,
} from '../simulation/statistics.ts';
import { refuseEmitter, requireEnsembleScene, runEnsemble } from './run-ensemble.ts';
import { exitsIn, overall, quantile } from './statistics.ts';
import { warningsOf } from './warnings.ts';

/** An interval of time joins this many of a histogram's bins, which makes four to an octave. */
const BINS_PER_INTERVAL = 16;
/** The first interval takes at least this many steps, so that each later one has a step of its own. */
const MIN_STEPS = 8;

export const ENERGY_NOTE =
  "The strip's field, drag, thrust, links, contact and a force that changes with time also change the energy.";

export interface Survival {
  /** The flights that ended since the row before. */
  ended: number;
  /** The fraction of the flights that are still flying. Those that became invalid are left out throughout. */
  flying: number;
}

/** These keys appear in `--json`. A scene without fates has only the time and the energy. */
export interface HistoryRow extends Partial<Survival> {
  /** In s. */
  time: number;
  exits?: Record<string, Survival>;
  /** The size of the change in the energy per unit mass of the flights that are still flying, in m²/s². */
  energyError: { median: number; p90: number; max: number } | null;
}

export interface History {
  scene: Scene;
  rows: HistoryRow[];
  warnings: Warning[];
}

/** The times grow geometrically to the duration. All but the last are edges of a histogram's bins, so that counts are exact. */
function timesOf({ dt, duration }: Scene): number[] {
  const times: number[] = [];
  for (
    let bin = BINS_PER_INTERVAL * Math.ceil(binOf(MIN_STEPS * dt) / BINS_PER_INTERVAL);
    binStart(bin) < duration;
    bin += BINS_PER_INTERVAL
  )
    times.push(binStart(bin));
  return [...times, duration];
}

function survivalOf(group: GroupStatistics, times: readonly number[]): Survival[] {
  const bins = Object.entries(group.measures.flightTime?.bins ?? {});
  const total = flightCount(group) - group.fates[INVALID]!;
  const endedBy = times.map((time, at) =>
    bins.reduce(
      (sum, [bin, count]) => sum + (at === times.length - 1 || binStart(Number(bin)) < time ? count : 0),
      0,
    ),
  );
  return endedBy.map((ended, at) => ({
    ended: ended - (endedBy[at - 1] ?? 0),
    flying: total > 0 ? 1 - ended / total : 0,
  }));
}

function rowsOf(times: readonly number[], statistics: EnsembleStatistics | undefined): HistoryRow[] {
  const all = statistics && survivalOf(overall(statistics), times);
  const exits = (statistics ? exitsIn([statistics]) : []).map(
    (exit) => [exit, survivalOf(statistics![exit] ?? emptyGroup(), times)] as const,
  );
  return times.map((time, at) => ({
    time,
    ...all?.[at],
    ...(exits.length > 1 && {
      exits: Object.fromEntries(exits.map(([exit, survival]) => [exit, survival[at]!])),
    }),
    energyError: null,
  }));
}

function summaryOf(errors: Histogram): HistoryRow['energyError'] {
  const [median, p90, max] = [0.5, 0.9, 1].map((fraction) =>
    Number(quantile(errors, fraction).toPrecision(4)),
  ) as [number, number, number];
  return { median, p90, max };
}

export function requireHistoryScene(scene: Scene): Scene {
  scene.bodies.forEach(refuseEmitter);
  if (scene.fates) requireEnsembleScene(scene);
  if (particleCount(scene.bodies) === 0)
    throw new InputError('bodies: found no particles; allowed: at least one');
  const steps = stepsFor(scene.duration, scene.dt);
  if (steps >= 1 && steps <= MAX_STEPS) return scene;
  throw new InputError(`duration: found ${steps} steps of dt; allowed: from 1 to ${MAX_STEPS}`);
}

/** The fates come from the laboratory's flights, and the energy from a run with steps of dt. */
export async function historyOf(backend: Backend, scene: Scene, options: TaskOptions = {}): Promise<History> {
  const { fates, dt, duration } = requireHistoryScene(scene);
  const statistics = fates && (await runEnsemble(backend, scene, subtask(options, 0, 0.4)));
  const rows = rowsOf(timesOf(scene), statistics);
  const [runner, { signal, onProgress }] = [
    await backend.ensembleRunner(),
    subtask(options, fates ? 0.4 : 0, 1),
  ];
  const recording: Scene = { ...(fates ? stoppingAtFate(scene) : scene), records: ['energy'] };
  const { warnings } = await withSimulation(backend, recording, async (simulation) => {
    for (const row of rows) {
      await runSteps(
        simulation,
        stepsFor(row.time, dt) - simulation.steps,
        () => onProgress?.(simulation.time / duration),
        signal,
      );
      signal?.throwIfAborted();
      const errors = await runner.energyErrors(simulation);
      if (!errors) break;
      row.energyError = summaryOf(errors);
    }
    return diagnose(simulation);
  });
  const ofFlights = statistics ? warningsOf(() => scene, statistics) : [];
  return {
    scene,
    rows,
    warnings: [
      ...ofFlights,
      ...warnings.filter(({ kind }) => ofFlights.every((other) => other.kind !== kind)),
    ],
  };
}
