import type { Scene } from '../scene/schema.ts';
import { emptyOutcomes, scatter, stoppingAtFate, type Flyer, type Watch } from '../simulation/flights.ts';
import { stepsFor } from '../simulation/run.ts';
import { pieces } from '../simulation/simulation.ts';
import { sumOfTallies, tallyOf, type Outcomes, type Tally } from '../simulation/tally.ts';
import { particleCount } from '../scene/bodies/index.ts';
import { closestApproach } from './approach.ts';
import { CpuSimulation } from './simulation.ts';

const FLIGHTS_PER_BATCH = 32;
const BUSY_MS = 50;

async function fly(scene: Scene, ids: readonly number[]): Promise<Outcomes> {
  const simulation = new CpuSimulation(stoppingAtFate(scene), ids);
  await simulation.step(stepsFor(scene.duration, scene.dt));
  return simulation.read();
}

/** Returns what to await between flights. Now and then it lets the thread hear a request to stop. */
function breatherOf({ signal, onProgress }: Watch): (share: number) => Promise<void> {
  let last = -Infinity;
  return async (share) => {
    if (performance.now() - last < BUSY_MS) return;
    await new Promise((resolve) => setTimeout(resolve));
    signal?.throwIfAborted();
    onProgress?.(share);
    last = performance.now();
  };
}

export const cpuFlyer: Flyer = {
  async tally(scene, { bodyIndex, firstIndex, count }, watch) {
    const firstId = particleCount(scene.bodies.slice(0, bodyIndex));
    const breathe = breatherOf(watch);
    let tally: Tally = {};
    for (const batch of pieces({ firstId: firstIndex, count }, FLIGHTS_PER_BATCH)) {
      await breathe((batch.firstId - firstIndex) / count);
      const ids = Array.from({ length: batch.count }, (_, offset) => firstId + batch.firstId + offset);
      tally = sumOfTallies([tally, tallyOf(await fly(scene, ids), scene.bodies[bodyIndex]!, batch.firstId)]);
    }
    return tally;
  },

  async chart(grid, cells, watch) {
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

  async approach(grid, target, watch) {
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
