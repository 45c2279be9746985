import { chunks } from '../../core/ranges.ts';
import type { TaskOptions } from '../../core/task.ts';
import { particleCount } from '../../scene/bodies/index.ts';
import { isAdaptive } from '../../scene/flights.ts';
import type { Scene } from '../../scene/schema.ts';
import { stoppingAtFate, type EnsembleRunner } from '../../simulation/ensemble.ts';
import { FLYING } from '../../simulation/fates.ts';
import { addSample, type Histogram } from '../../simulation/histogram.ts';
import { emptyOutcomes, scatter } from '../../simulation/outcomes.ts';
import { countCopy, isSampled, PERTURBATION, PERTURBATION_DRAW } from '../../simulation/perturbation.ts';
import type { Snapshot } from '../../simulation/snapshot.ts';
import { stepsFor } from '../../simulation/run.ts';
import {
  exitGroupOf,
  mergeStatistics,
  statisticsOf,
  type EnsembleStatistics,
} from '../../simulation/statistics.ts';
import type { Particle } from '../common/particle.ts';
import { uniforms } from '../common/random.ts';
import { CpuSimulation } from '../simulation.ts';
import { flyAdaptively } from '../step/adaptive/flight.ts';
import { closestApproach } from './approach.ts';
import { positionsAt } from './flight.ts';

const FLIGHTS_PER_BATCH = 32;
const BUSY_MS = 50;

/** The CPU's twin of shaders/ensemble/perturb.wgsl. */
function perturb(particle: Particle): void {
  for (const [draw, vector] of [particle.position, particle.displacement].entries()) {
    const [x, y, z] = uniforms(particle, PERTURBATION_DRAW + draw).map(
      (each) => 1 + PERTURBATION * (2 * each - 1),
    );
    vector.set(x! * vector.x, y! * vector.y, z! * vector.z);
  }
}

async function runFlights(scene: Scene, ids: readonly number[], perturbed = false): Promise<Snapshot> {
  const simulation = new CpuSimulation(stoppingAtFate(scene), ids);
  if (perturbed) for (const particle of simulation.particles) perturb(particle);
  if (isAdaptive(scene))
    for (const particle of simulation.particles) flyAdaptively(simulation.scene, particle);
  else await simulation.step(stepsFor(scene.duration, scene.dt));
  return simulation.read();
}

/** Returns a function to await between flights. Every BUSY_MS it yields to the event loop, so that an abort can arrive. */
function yieldPoint({ signal, onProgress }: TaskOptions): (fraction: number) => Promise<void> {
  let last = -Infinity;
  return async (fraction) => {
    if (performance.now() - last < BUSY_MS) return;
    await new Promise((resolve) => setTimeout(resolve));
    signal?.throwIfAborted();
    onProgress?.(fraction);
    last = performance.now();
  };
}

export const cpuEnsembleRunner: EnsembleRunner = {
  async statistics(scene, { bodyIndex, firstIndex, count, sampleStride }, options) {
    const body = scene.bodies[bodyIndex]!;
    const firstId = particleCount(scene.bodies.slice(0, bodyIndex));
    const yieldIfBusy = yieldPoint(options);
    let statistics: EnsembleStatistics = {};
    for (const batch of chunks({ firstId: firstIndex, count }, FLIGHTS_PER_BATCH)) {
      await yieldIfBusy((batch.firstId - firstIndex) / count);
      const ids = Array.from({ length: batch.count }, (_, offset) => firstId + batch.firstId + offset);
      const outcomes = await runFlights(scene, ids);
      statistics = mergeStatistics([statistics, statisticsOf(outcomes, body, batch.firstId)]);

      const sampled = ids.filter((id) => sampleStride && isSampled(id - firstId, sampleStride));
      if (sampled.length === 0) continue;
      const copies = await runFlights(scene, sampled, true);
      for (const [copy, id] of sampled.entries()) {
        const row = id - ids[0]!;
        countCopy(
          statistics[exitGroupOf(body, id - firstId)]!.perturbation,
          [outcomes.fate[row]!, outcomes.fateTime[row]!],
          [copies.fate[copy]!, copies.fateTime[copy]!],
        );
      }
    }
    return statistics;
  },

  async outcomes(grid, cells, options) {
    const outcomes = emptyOutcomes(cells.length, grid.sceneAt(0, 0));
    const yieldIfBusy = yieldPoint(options);
    for (const [row, cell] of cells.entries()) {
      await yieldIfBusy(row / cells.length);
      scatter(
        await runFlights(grid.sceneAt(cell % grid.columns, Math.floor(cell / grid.columns)), [0]),
        outcomes,
        () => row,
      );
    }
    return outcomes;
  },

  async closestApproaches(grid, target, options) {
    const { columns, rows } = grid;
    const yieldIfBusy = yieldPoint(options);
    const approaches = [];
    for (let cell = 0; cell < columns * rows; cell++) {
      await yieldIfBusy(cell / (columns * rows));
      approaches.push(
        closestApproach(stoppingAtFate(grid.sceneAt(cell % columns, Math.floor(cell / columns))), target),
      );
    }
    return approaches;
  },

  finalStates(scene, { bodyIndex, firstIndex, count }) {
    const firstId = particleCount(scene.bodies.slice(0, bodyIndex)) + firstIndex;
    return runFlights(
      scene,
      Array.from({ length: count }, (_, offset) => firstId + offset),
    );
  },

  positionsAt: async (scene, steps) => positionsAt(stoppingAtFate(scene), steps),

  async energyErrors(simulation) {
    const { particles } = simulation as CpuSimulation;
    const { energyError } = await simulation.read();
    let histogram: Histogram | undefined;
    for (const [row, { fate, held }] of particles.entries())
      if (fate === FLYING && !held && Number.isFinite(energyError![row]))
        histogram = addSample(histogram, Math.abs(energyError![row]!));
    return histogram;
  },
};
