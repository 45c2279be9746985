import type { Vector } from '../scene/fields.ts';
import type { Scene } from '../scene/schema.ts';
import {
  emptyOutcomes,
  partOf,
  scatter,
  stoppingAtFate,
  type Approach,
  type Flyer,
  type Grid,
  type Launches,
  type Watch,
} from '../simulation/flights.ts';
import { stepsFor } from '../simulation/run.ts';
import { pieces } from '../simulation/simulation.ts';
import { readBlocks } from '../simulation/snapshot.ts';
import { GROUPS, sumOfTallies, type Outcomes, type Tally } from '../simulation/tally.ts';
import type { GpuContext } from './context.ts';
import { decodeTally } from './decode-tally.ts';
import { flyToTheEnd } from './flight-batch.ts';
import { loadFlightKernels, type KernelName } from './kernels.ts';
import { submissions } from './schedule.ts';
import { cached } from './shaders.ts';
import { GpuSimulation } from './simulation.ts';
import { forScene, type Tuning } from './tuning.ts';
import { variationOf, type Variation } from './variation.ts';

/** A small job waits for about this many round trips. */
const MOST_OVERLAP = 8;

export class GpuFlyer implements Flyer {
  private readonly gpu: GpuContext;
  private readonly tuning: Tuning;

  constructor(gpu: GpuContext, tuning: Tuning) {
    this.gpu = gpu;
    this.tuning = tuning;
  }

  /** Together they take the memory of two batches at most. */
  overlap(flights: number): number {
    const { flightsPerBatch } = this.tuning;
    return Math.min(MOST_OVERLAP, Math.floor((2 * flightsPerBatch) / Math.min(flights, flightsPerBatch)));
  }

  async tally(scene: Scene, { bodyIndex, firstIndex, count }: Launches, watch: Watch): Promise<Tally> {
    let tally: Tally = {};
    for (const batch of pieces({ firstId: 0, count }, this.tuning.flightsPerBatch)) {
      const launches = { bodyIndex, firstIndex: firstIndex + batch.firstId, count: batch.count };
      const share = partOf(watch, batch.firstId / count, (batch.firstId + batch.count) / count);
      tally = sumOfTallies([tally, await this.fly(scene, launches, share, (flown) => this.reduce(flown))]);
    }
    return tally;
  }

  async chart(grid: Grid, cells: Uint32Array, watch: Watch): Promise<Outcomes> {
    const variation = cached(grid, 'variation', () => variationOf(grid));
    if (!variation) return this.chartByRows(grid, cells, watch);
    const outcomes = emptyOutcomes(cells.length);
    for (const { firstId, count } of pieces(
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
      const share = partOf(watch, firstId / cells.length, (firstId + count) / cells.length);
      await this.fly(grid.sceneAt(0, 0), { bodyIndex: 0, firstIndex: 0, count }, share, collect, {
        variation,
        listed,
      });
    }
    return outcomes;
  }

  async approach(grid: Grid, target: Vector, watch: Watch): Promise<Approach[]> {
    const [variation, count] = [variationOf(grid, target)!, grid.columns * grid.rows];
    const { table } = variation;
    const listed = Uint32Array.from(
      { length: table.length + count },
      (_, at) => table[at] ?? at - table.length,
    );
    const decode = (bytes: ArrayBuffer): Approach[] => {
      const pairs = new Float32Array(bytes);
      return Array.from({ length: count }, (_, cell) => ({
        miss: pairs[2 * cell]!,
        time: pairs[2 * cell + 1]!,
      }));
    };
    const collect = (flown: GpuSimulation): Promise<Approach[]> =>
      this.readWith('approach', flown, 8 * count, decode);
    return this.fly(grid.sceneAt(0, 0), { bodyIndex: 0, firstIndex: 0, count }, watch, collect, {
      variation,
      listed,
    });
  }

  /** Within one row, nothing can depend on two things. */
  private async chartByRows(grid: Grid, cells: Uint32Array, watch: Watch): Promise<Outcomes> {
    const { columns, rows } = grid;
    const outcomes = emptyOutcomes(cells.length);
    const places = Array.from({ length: rows }, (): number[] => []);
    for (const [place, cell] of cells.entries()) places[Math.floor(cell / columns)]!.push(place);
    for (const [row, inRow] of places.entries()) {
      if (inRow.length === 0) continue;
      const line: Grid = { columns, rows: 1, sceneAt: (column) => grid.sceneAt(column, row) };
      const part = Uint32Array.from(inRow, (place) => cells[place]! % columns);
      scatter(
        await this.chart(line, part, partOf(watch, row / rows, (row + 1) / rows)),
        outcomes,
        (at) => inRow[at]!,
      );
    }
    return outcomes;
  }

  private async fly<Result>(
    whole: Scene,
    launches: Launches,
    watch: Watch,
    collect: (flown: GpuSimulation) => Promise<Result>,
    map?: { variation: Variation; listed: Uint32Array<ArrayBuffer> },
  ): Promise<Result> {
    const { gpu } = this;
    const scene = stoppingAtFate(whole);
    const tuning = forScene(this.tuning, scene);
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

  private reduce(flown: GpuSimulation): Promise<Tally> {
    const { structs } = flown.partitions[0]!.kernels.tally!.shader.layouts();
    return this.readWith('tally', flown, GROUPS.length * structs.GroupTally!.size, (bytes) =>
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
