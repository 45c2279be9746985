import { cached } from '../../core/cache.ts';
import { InputError } from '../../core/errors.ts';
import { chunks, type IdRange } from '../../core/ranges.ts';
import { subtask, type TaskOptions } from '../../core/task.ts';
import type { Vector } from '../../scene/fields.ts';
import { CHOICE_BUDGETS, isAdaptive, STEP_RULES, STEPS_PER_CHOICE } from '../../scene/flights.ts';
import type { Observables } from '../../scene/formula/observable.ts';
import { LIMITS } from '../../scene/limits.ts';
import type { Scene } from '../../scene/schema.ts';
import { hasDeepWell } from '../../simulation/accuracy/close-pass.ts';
import { DEPTH_LIMITS } from '../../simulation/accuracy/limits.ts';
import { Clock } from '../../simulation/clock.ts';
import {
  stoppingAtFate,
  type ClosestApproach,
  type EnsembleRunner,
  type Launches,
  type SceneGrid,
} from '../../simulation/ensemble.ts';
import type { Histogram } from '../../simulation/histogram.ts';
import { emptyOutcomes, scatter, type Outcomes } from '../../simulation/outcomes.ts';
import {
  DIVERGED_TIME,
  PERTURBATION,
  PERTURBATION_DRAW,
  SAMPLE_BLOCK,
  sampledBefore,
} from '../../simulation/perturbation.ts';
import type { CrossingListener, SectionRecorder } from '../../simulation/section.ts';
import type { Simulation } from '../../simulation/simulation.ts';
import type { Snapshot } from '../../simulation/snapshot.ts';
import { mergeStatistics, type EnsembleStatistics } from '../../simulation/statistics.ts';
import type { GpuContext } from '../device/context.ts';
import { tuningForScene, type Tuning } from '../device/tuning.ts';
import { bodyData } from '../particles/body-data.ts';
import { readSnapshot } from '../particles/read.ts';
import { ParticleStore } from '../particles/store.ts';
import { slotModule } from '../shaders/generated.ts';
import { loadKernel, loadKernels, type Copies } from '../shaders/kernels.ts';
import { addShaderFiles } from '../shaders/loader.ts';
import { extended, floatConstants, specialisationOf, u32Constants } from '../shaders/specialisation.ts';
import type { GpuSimulation } from '../simulation.ts';
import { GPU_BINS, readClosestApproaches, readEnergyErrors, readStatistics } from './read.ts';
import { runRounds } from './rounds.ts';
import { GpuSectionRecorder } from './section.ts';
import { lastStepOf, sharedDataVariesBy, tableOf, variationOf, type Variation } from './variation.ts';

addShaderFiles(
  import.meta.glob<string>('../../../shaders/{ensemble,step/adaptive}/*.wgsl', {
    eager: true,
    query: '?raw',
    import: 'default',
  }),
);

/** A small task waits for about this many round trips, so no more tasks than this can overlap usefully. */
const MAX_CONCURRENCY = 8;
/** An adaptive flight counts its choices, each of which costs about this many fixed steps with the steps that it serves. */
const CHOICE_COST = 2 + STEPS_PER_CHOICE;
/** A batch's outcomes are read this many at a time, so that host memory stays flat. */
const OUTCOMES_PER_READ = 65_536;

/** The flights that are in GPU memory together, and how their result is read. */
interface Batch<Result> {
  scene: Scene;
  launches: Launches;
  /** For a grid: how its scenes differ, and the cell of each flight. */
  grid?: { variation: Variation; cells: Uint32Array };
  /** For aimed shots: the point to which they record their closest approach. */
  target?: Vector;
  /** The kernel that `read` uses. */
  readKernel: 'statistics' | 'snapshot' | 'approach';
  read(store: ParticleStore): Promise<Result>;
}

function gridBatch(
  grid: SceneGrid,
  variation: Variation,
  cells: Uint32Array,
): Pick<Batch<never>, 'scene' | 'launches' | 'grid'> {
  return {
    scene: grid.sceneAt(0, 0),
    launches: { bodyIndex: 0, firstIndex: 0, count: cells.length },
    grid: { variation, cells },
  };
}

function copiesOf({ firstIndex, count, sampleStride = 1 }: Launches): Copies {
  return { firstCopy: count, sampledBefore: sampledBefore(firstIndex, sampleStride), sampleStride };
}

/** The perturbed copies share the batch of their flights, so that they add no dispatches and no round trips. */
function copyCount({ firstIndex, count, sampleStride }: Launches): number {
  return sampleStride
    ? sampledBefore(firstIndex + count, sampleStride) - sampledBefore(firstIndex, sampleStride)
    : 0;
}

export class GpuEnsembleRunner implements EnsembleRunner {
  private readonly gpu: GpuContext;
  private readonly tuning: Tuning;

  constructor(gpu: GpuContext, tuning: Tuning) {
    this.gpu = gpu;
    this.tuning = tuning;
  }

  /** Concurrent tasks together take the memory of two full batches at most. */
  concurrency(flights: number): number {
    const { flightsPerBatch } = this.tuning;
    return Math.min(MAX_CONCURRENCY, Math.floor((2 * flightsPerBatch) / Math.min(flights, flightsPerBatch)));
  }

  async statistics(scene: Scene, all: Launches, options: TaskOptions): Promise<EnsembleStatistics> {
    let statistics: EnsembleStatistics = {};
    // A batch has fewer flights, so that their copies fit it too.
    const size = Math.ceil(this.batchSize(scene) / (1 + 1 / (all.sampleStride ?? Infinity)));
    for (const [chunk, chunkOptions] of this.batchesOf(all.count, options, size)) {
      const launches = { ...all, firstIndex: all.firstIndex + chunk.firstId, count: chunk.count };
      const part = await this.run(
        {
          scene,
          launches,
          readKernel: 'statistics',
          read: (store) => readStatistics(store, copiesOf(launches)),
        },
        chunkOptions,
      );
      statistics = mergeStatistics([statistics, part]);
    }
    return statistics;
  }

  async outcomes(grid: SceneGrid, cells: Uint32Array, options: TaskOptions): Promise<Outcomes> {
    const [byColumn, byRow] = cached(grid, 'shared data', () => sharedDataVariesBy(grid));
    if (byColumn && byRow)
      throw new InputError(
        "found a map whose two axes both change a collider's motion, its step or a mesh's vertices; allowed on the GPU: one such axis. The CPU backend takes both",
      );
    if (byRow) return this.outcomesByRow(grid, cells, options);
    if (byColumn) {
      const { columns, rows } = grid;
      const transposed: SceneGrid = {
        columns: rows,
        rows: columns,
        sceneAt: (row, column) => grid.sceneAt(column, row),
      };
      const places = cells.map((cell) => (cell % columns) * rows + Math.floor(cell / columns));
      return this.outcomesByRow(transposed, places, options);
    }
    const variation = cached(grid, 'variation', () => variationOf(grid));
    if (!variation) return this.outcomesByRow(grid, cells, options);
    const scene = grid.sceneAt(0, 0);
    const outcomes = emptyOutcomes(cells.length, scene);
    for (const [{ firstId, count }, chunkOptions] of this.batchesOf(
      cells.length,
      options,
      this.batchSize(scene),
    )) {
      const batch = gridBatch(grid, variation, cells.subarray(firstId, firstId + count));
      const read = async (store: ParticleStore): Promise<void> => {
        for (const range of chunks({ firstId: 0, count }, OUTCOMES_PER_READ))
          scatter(
            await readSnapshot(store, batch.scene, range, 0),
            outcomes,
            (row) => firstId + range.firstId + row,
          );
      };
      await this.run({ ...batch, readKernel: 'snapshot', read }, chunkOptions);
    }
    return outcomes;
  }

  closestApproaches(grid: SceneGrid, target: Vector, options: TaskOptions): Promise<ClosestApproach[]> {
    const cells = Uint32Array.from({ length: grid.columns * grid.rows }, (_, cell) => cell);
    const batch = gridBatch(grid, variationOf(grid)!, cells);
    return this.run({ ...batch, target, readKernel: 'approach', read: readClosestApproaches }, options);
  }

  finalStates(scene: Scene, launches: Launches): Promise<Snapshot> {
    return this.readStates({ scene, launches });
  }

  /** The duration cuts only a flight's last steps short, so a grid of durations has its ends on one trajectory. */
  async positionsAt(scene: Scene, steps: readonly number[]): Promise<Vector[]> {
    const sceneAt = (column: number): Scene => ({ ...scene, duration: steps[column]! * scene.dt });
    const grid = { columns: steps.length, rows: 1, sceneAt };
    const { position } = await this.readStates(
      gridBatch(grid, variationOf(grid)!, Uint32Array.from(steps.keys())),
    );
    return steps.map((_, at) => [...position.subarray(3 * at, 3 * at + 3)] as Vector);
  }

  async energyErrors(simulation: Simulation): Promise<Histogram | undefined> {
    const { store, partitions } = simulation as GpuSimulation;
    for (const { kernels, specialisation } of partitions)
      kernels.energyErrors ??= await loadKernel(
        this.gpu,
        'energyErrors',
        extended(specialisation, { constants: u32Constants(GPU_BINS) }),
      );
    return readEnergyErrors(store, simulation.steps);
  }

  sectionRecorder(
    simulation: Simulation,
    formula: Observables,
    listener: CrossingListener,
  ): Promise<SectionRecorder> {
    return GpuSectionRecorder.create(this.gpu, simulation as GpuSimulation, formula, listener);
  }

  private readStates(batch: Pick<Batch<never>, 'scene' | 'launches' | 'grid'>): Promise<Snapshot> {
    const range = { firstId: 0, count: batch.launches.count };
    return this.run(
      { ...batch, readKernel: 'snapshot', read: (store) => readSnapshot(store, batch.scene, range, 0) },
      {},
    );
  }

  private batchSize(scene: Scene): number {
    return tuningForScene(this.tuning, scene).flightsPerBatch;
  }

  /** Divides `count` flights into batches, each with its part of the progress. */
  private *batchesOf(count: number, options: TaskOptions, size: number): Generator<[IdRange, TaskOptions]> {
    for (const chunk of chunks({ firstId: 0, count }, size))
      yield [chunk, subtask(options, chunk.firstId / count, (chunk.firstId + chunk.count) / count)];
  }

  /** A uniform that depends on both of a map's axes depends on only one along a row, so such a map runs row by row. */
  private async outcomesByRow(grid: SceneGrid, cells: Uint32Array, options: TaskOptions): Promise<Outcomes> {
    const { columns, rows } = grid;
    const outcomes = emptyOutcomes(cells.length, grid.sceneAt(0, 0));
    const indicesByRow = Array.from({ length: rows }, (): number[] => []);
    for (const [index, cell] of cells.entries()) indicesByRow[Math.floor(cell / columns)]!.push(index);
    for (const [row, indices] of indicesByRow.entries()) {
      if (indices.length === 0) continue;
      const line: SceneGrid = { columns, rows: 1, sceneAt: (column) => grid.sceneAt(column, row) };
      const lineCells = Uint32Array.from(indices, (index) => cells[index]! % columns);
      scatter(
        await this.outcomes(line, lineCells, subtask(options, row / rows, (row + 1) / rows)),
        outcomes,
        (at) => indices[at]!,
      );
    }
    return outcomes;
  }

  private async run<Result>(batch: Batch<Result>, options: TaskOptions): Promise<Result> {
    const { gpu } = this;
    const { launches, grid, target } = batch;
    const adaptive = isAdaptive(batch.scene);
    // In single precision, the rounding of adaptive steps through a deep well would outweigh their own error.
    const deep = adaptive && hasDeepWell(batch.scene);
    const scene = stoppingAtFate(deep ? { ...batch.scene, precision: 'extended' } : batch.scene);
    const body = scene.bodies[launches.bodyIndex]!;
    const tuning = tuningForScene(this.tuning, scene);
    if (adaptive) {
      tuning.submissionWork = Math.ceil(tuning.submissionWork / CHOICE_COST);
      tuning.maxStepsPerDispatch = Math.ceil(tuning.maxStepsPerDispatch / STEPS_PER_CHOICE);
    }
    const specialisation = extended(specialisationOf(scene, body, tuning), {
      generated: slotModule(body.type, grid?.variation.overrides),
      conditions: {
        aims: target !== undefined,
        adaptive,
        ...(grid && { varied: true, restrained: grid.variation.restrained }),
      },
      constants: {
        ...u32Constants({
          ...GPU_BINS,
          MAX_EVENTS: LIMITS.events,
          SAMPLE_BLOCK,
          PERTURBATION_DRAW,
          ...CHOICE_BUDGETS,
          STEPS_PER_CHOICE,
        }),
        ...floatConstants({ ...STEP_RULES, ...DEPTH_LIMITS }),
        PERTURBATION,
        DIVERGED_TIME,
      },
    });
    const copies = copyCount(launches);
    const kernels = await loadKernels(
      gpu,
      [
        'spawn',
        'ensembleStep',
        'compact',
        'checkRounding',
        batch.readKernel,
        ...(copies > 0 ? (['perturb'] as const) : []),
      ],
      specialisation,
    );
    options.signal?.throwIfAborted();

    // The copies have no entries in the body's data, and `perturb` replaces whatever they spawn as.
    const table = grid
      ? tableOf(grid.variation, grid.cells)
      : bodyData(body, kernels.layouts, launches.firstIndex, launches.count);
    const plan = { ...launches, ...kernels, firstId: 0, count: launches.count + copies, table };
    const store = await gpu.allocating(
      `${launches.count} particles`,
      () => new ParticleStore(gpu, tuning, scene, [plan]),
      (failed) => failed.destroy(),
    );
    try {
      gpu.requireHealthy();
      store.writeUniforms(scene, new Clock(scene.dt));
      store.spawn();
      store.submitAll('perturb', (slots) => ({ ...slots, ...copiesOf(launches) }));
      const lastStep = lastStepOf(scene);
      const maxSteps = adaptive ? undefined : (grid?.variation.maxSteps ?? lastStep);
      await runRounds(gpu, store, { lastStep, maxSteps, targetPosition: target ?? [0, 0, 0] }, options);
      return await batch.read(store);
    } finally {
      store.destroy();
    }
  }
}
