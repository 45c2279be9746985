import { chunks } from '../../core/ranges.ts';
import type { TaskOptions } from '../../core/task.ts';
import { particleCount } from '../../scene/bodies/index.ts';
import type { Scene } from '../../scene/schema.ts';
import { emptyOutcomes, scatter, stoppingAtFate, type EnsembleRunner } from '../../simulation/ensemble.ts';
import { stepsFor } from '../../simulation/run.ts';
import {
  mergeStatistics,
  statisticsOf,
  type EnsembleStatistics,
  type Outcomes,
} from '../../simulation/statistics.ts';
import { CpuSimulation } from '../simulation.ts';
import { closestApproach } from './approach.ts';

const FLIGHTS_PER_BATCH = 32;
const BUSY_MS = 50;

async function fly(scene: Scene, ids: readonly number[]): Promise<Outcomes> {
  const simulation = new CpuSimulation(stoppingAtFate(scene), ids);
  await simulation.step(stepsFor(scene.duration, scene.dt));
  return simulation.read();
}

/** Returns what to await between flights. Now and then it lets the thread hear a request to stop. */
function breatherOf({ signal, onProgress }: TaskOptions): (share: number) => Promise<void> {
  let last = -Infinity;
  return async (share) => {
    if (performance.now() - last < BUSY_MS) return;
    await new Promise((resolve) => setTimeout(resolve));
    signal?.throwIfAborted();
    onProgress?.(share);
    last = performance.now();
  };
}

export const cpuEnsembleRunner: EnsembleRunner = {
  async statistics(scene, { bodyIndex, firstIndex, count }, watch) {
    const firstId = particleCount(scene.bodies.slice(0, bodyIndex));
    const breathe = breatherOf(watch);
    let tally: EnsembleStatistics = {};
    for (const batch of chunks({ firstId: firstIndex, count }, FLIGHTS_PER_BATCH)) {
      await breathe((batch.firstId - firstIndex) / count);
      const ids = Array.from({ length: batch.count }, (_, offset) => firstId + batch.firstId + offset);
      tally = mergeStatistics([
        tally,
        statisticsOf(await fly(scene, ids), scene.bodies[bodyIndex]!, batch.firstId),
      ]);
    }
    return tally;
  },

  async outcomes(grid, cells, watch) {
    const outcomes = emptyOutcomes(cells.length);
    const breathe = breatherOf(watch);
    for (const [row, cell] of cells.entries()) {
      await breathe(row / cells.length);
      scatter(
        await fly(grid.sceneAt(cell % grid.columns, Math.floor(cell / grid.columns)), [0]),
        outcomes,
        () => row,
      );
    }
    return outcomes;
  },

  async closestApproaches(grid, target, watch) {
    const { columns, rows } = grid;
    const breathe = breatherOf(watch);
    const approaches = [];
    for (let cell = 0; cell < columns * rows; cell++) {
      await breathe(cell / (columns * rows));
      approaches.push(
        closestApproach(stoppingAtFate(grid.sceneAt(cell % columns, Math.floor(cell / columns))), target),
      );
    }
    return approaches;
  },
};
