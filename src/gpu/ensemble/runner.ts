import { cached } from '../../core/cache.ts';
import { chunks } from '../../core/ranges.ts';
import { subtask, type TaskOptions } from '../../core/task.ts';
import type { Vector } from '../../scene/fields.ts';
import type { Scene } from '../../scene/schema.ts';
import { readBlocks } from '../../simulation/blocks.ts';
import {
  emptyOutcomes,
  scatter,
  stoppingAtFate,
  type ClosestApproach,
  type EnsembleRunner,
  type Launches,
  type SceneGrid,
} from '../../simulation/ensemble.ts';
import { stepsFor } from '../../simulation/run.ts';
import {
  EXIT_GROUPS,
  mergeStatistics,
  type EnsembleStatistics,
  type Outcomes,
} from '../../simulation/statistics.ts';
import type { GpuContext } from '../device/context.ts';
import { tuningForScene, type Tuning } from '../device/tuning.ts';
import { submissions } from '../particles/schedule.ts';
import { loadFlightKernels, type KernelName } from '../shaders/kernels.ts';
import { GpuSimulation } from '../simulation.ts';
import { decodeTally } from './decode.ts';
import { flyToTheEnd } from './rounds.ts';
import { variationOf, type Variation } from './variation.ts';

/** A small job waits for about this many round trips. */
const MOST_OVERLAP = 8;

export class GpuEnsembleRunner implements EnsembleRunner {
  private readonly gpu: GpuContext;
  private readonly tuning: Tuning;

  constructor(gpu: GpuContext, tuning: Tuning) {
    this.gpu = gpu;
    this.tuning = tuning;
  }

  /** Together they take the memory of two batches at most. */
  concurrency(flights: number): number {
    const { flightsPerBatch } = this.tuning;
    return Math.min(MOST_OVERLAP, Math.floor((2 * flightsPerBatch) / Math.min(flights, flightsPerBatch)));
  }

  async statistics(
    scene: Scene,
    { bodyIndex, firstIndex, count }: Launches,
    watch: TaskOptions,
  ): Promise<EnsembleStatistics> {
    let tally: EnsembleStatistics = {};
    for (const batch of chunks({ firstId: 0, count }, this.tuning.flightsPerBatch)) {
      const launches = { bodyIndex, firstIndex: firstIndex + batch.firstId, count: batch.count };
      const share = subtask(watch, batch.firstId / count, (batch.firstId + batch.count) / count);
      tally = mergeStatistics([tally, await this.fly(scene, launches, share, (flown) => this.reduce(flown))]);
    }
    return tally;
  }

  async outcomes(grid: SceneGrid, cells: Uint32Array, watch: TaskOptions): Promise<Outcomes> {
    const variation = cached(grid, 'variation', () => variationOf(grid));
    if (!variation) return this.chartByRows(grid, cells, watch);
    const outcomes = emptyOutcomes(cells.length);
    for (const { firstId, count } of chunks(
      { firstId: 0, count: cells.length },
      this.tuning.flightsPerBatch,
    )) {
      const listed = new Uint32Array(variation.table.length + count);
      listed.set(variation.table);
      listed.set(cells.subarray(firstId, firstId + count), variation.table.length);
      const collect = async (flown: GpuSimulation): Promise<void> => {
        for await (const block of readBlocks(flown))
          scatter(block, outcomes, (row) => firstId + block.firstId + row);
      };
      const share = subtask(watch, firstId / cells.length, (firstId + count) / cells.length);
      await this.fly(grid.sceneAt(0, 0), { bodyIndex: 0, firstIndex: 0, count }, share, collect, {
        variation,
        listed,
      });
    }
    return outcomes;
  }

  async closestApproaches(grid: SceneGrid, target: Vector, watch: TaskOptions): Promise<ClosestApproach[]> {
    const [variation, count] = [variationOf(grid, target)!, grid.columns * grid.rows];
    const { table } = variation;
    const listed = Uint32Array.from(
      { length: table.length + count },
      (_, at) => table[at] ?? at - table.length,
    );
    const decode = (bytes: ArrayBuffer): ClosestApproach[] => {
      const pairs = new Float32Array(bytes);
      return Array.from({ length: count }, (_, cell) => ({
        miss: pairs[2 * cell]!,
        time: pairs[2 * cell + 1]!,
      }));
    };
    const collect = (flown: GpuSimulation): Promise<ClosestApproach[]> =>
      this.readWith('approach', flown, 8 * count, decode);
    return this.fly(grid.sceneAt(0, 0), { bodyIndex: 0, firstIndex: 0, count }, watch, collect, {
      variation,
      listed,
    });
  }

  /** Within one row, nothing can depend on two things. */
  private async chartByRows(grid: SceneGrid, cells: Uint32Array, watch: TaskOptions): Promise<Outcomes> {
    const { columns, rows } = grid;
    const outcomes = emptyOutcomes(cells.length);
    const places = Array.from({ length: rows }, (): number[] => []);
    for (const [place, cell] of cells.entries()) places[Math.floor(cell / columns)]!.push(place);
    for (const [row, inRow] of places.entries()) {
      if (inRow.length === 0) continue;
      const line: SceneGrid = { columns, rows: 1, sceneAt: (column) => grid.sceneAt(column, row) };
      const part = Uint32Array.from(inRow, (place) => cells[place]! % columns);
      scatter(
        await this.outcomes(line, part, subtask(watch, row / rows, (row + 1) / rows)),
        outcomes,
        (at) => inRow[at]!,
      );
    }
    return outcomes;
  }

  private async fly<Result>(
    whole: Scene,
    launches: Launches,
    watch: TaskOptions,
    collect: (flown: GpuSimulation) => Promise<Result>,
    map?: { variation: Variation; listed: Uint32Array<ArrayBuffer> },
  ): Promise<Result> {
    const { gpu } = this;
    const scene = stoppingAtFate(whole);
    const tuning = tuningForScene(this.tuning, scene);
    const kernels = await loadFlightKernels(
      gpu,
      tuning,
      scene,
      scene.bodies[launches.bodyIndex]!,
      map?.variation,
    );
    watch.signal?.throwIfAborted();
    const plan = { ...launches, firstId: 0, wiring: undefined, listed: map?.listed, kernels };
    const simulation = await GpuSimulation.start(gpu, tuning, scene, [plan]);
    try {
      await flyToTheEnd(
        gpu,
        tuning,
        simulation,
        map?.variation.mostSteps ?? stepsFor(scene.duration, scene.dt),
        watch,
      );
      return await collect(simulation);
    } finally {
      simulation.dispose();
    }
  }

  private reduce(flown: GpuSimulation): Promise<EnsembleStatistics> {
    const { structs } = flown.partitions[0]!.kernels.tally!.shader.layouts();
    return this.readWith('tally', flown, EXIT_GROUPS.length * structs.GroupTally!.size, (bytes) =>
      decodeTally(bytes, structs, flown.count),
    );
  }

  private readWith<Result>(
    kernel: KernelName,
    flown: GpuSimulation,
    size: number,
    use: (bytes: ArrayBuffer) => Result,
  ): Promise<Result> {
    return flown.readbacks.read(
      size,
      (output) => {
        for (const dispatches of submissions(flown.partitions, 0, this.tuning))
          flown.submit(kernel, dispatches, {}, output);
      },
      use,
    );
  }
}
