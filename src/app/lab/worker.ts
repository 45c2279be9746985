import { expose, wrap, type Endpoint } from 'comlink';
import type { TaskOptions } from '../../core/task.ts';
import { cpuBackend } from '../../cpu/backend.ts';
import { GpuBackend } from '../../gpu/backend.ts';
import { openGpu } from '../../gpu/device/context.ts';
import { stepRateOf } from '../../gpu/device/speed.ts';
import { tuningForRate } from '../../gpu/device/tuning.ts';
import { aim, trajectoryOf, type AimProblem } from '../../lab/aim/aim.ts';
import { historyOf } from '../../lab/history.ts';
import {
  checkMapConvergence,
  runMapProgressively,
  summarizeMap,
  type MapSummary,
} from '../../lab/map/map.ts';
import type { MapPlan } from '../../lab/map/plan.ts';
import { replay } from '../../lab/map/replay.ts';
import { runSection } from '../../lab/section/section.ts';
import { bisectCrossings } from '../../lab/sweep/solve.ts';
import { checkSweepConvergence, sweep, type SweepPlan } from '../../lab/sweep/sweep.ts';
import { typicalFlights } from '../../lab/typical-flights.ts';
import type { Scene } from '../../scene/schema.ts';
import type { Backend } from '../../simulation/backend.ts';
import type { Outcomes } from '../../simulation/outcomes.ts';

/** The approximate duration of one GPU submission, at the sizes that `openBackend` sets. */
const SUBMISSION_MS = 40;
const PROGRESS_EVERY_MS = 150;

interface MapUpdate {
  stride: number;
  outcomes: Outcomes;
  /** Present only in the last update, when the map has its full resolution. */
  summary?: MapSummary;
}

async function* mapWithSummary(
  backend: Backend,
  plan: MapPlan,
  options: TaskOptions,
): AsyncGenerator<MapUpdate> {
  for await (const update of runMapProgressively(backend, plan, options)) {
    yield update.stride > 1 ? update : { ...update, summary: summarizeMap(plan, update.outcomes) };
  }
}

/** Each job takes a backend, its own arguments and task options, and returns one result or yields several. */
const JOBS = {
  sweep: (backend: Backend, plan: SweepPlan, first: number, options: TaskOptions) =>
    sweep(backend, plan, options, { first }),
  bisectCrossings,
  checkSweepConvergence,
  map: mapWithSummary,
  checkMapConvergence,
  replay,
  section: runSection,
  history: historyOf,
  typicalFlights,
  aim: async (backend: Backend, scene: Scene, shot: AimProblem, options: TaskOptions) =>
    (await aim(backend, scene, shot, options)).map((hit) => ({
      ...hit,
      points: trajectoryOf(scene, shot, hit),
    })),
};
export type Jobs = typeof JOBS;

/** What the page exposes to this worker. */
export interface JobCallbacks {
  onProgress(id: number, fraction: number): void;
  onResult(id: number, result: unknown): void;
}

/** The GPU backend. It is cleared when its device fails, so that the next job opens a new one. */
let cachedBackend: Promise<Backend> | undefined;

/** Submissions are kept short, so that the page's own frames reach the GPU between them. */
async function openBackend(): Promise<Backend> {
  const gpu = await openGpu(navigator.gpu);
  void gpu.failed.then(() => {
    cachedBackend = undefined;
    gpu.device.destroy();
  });
  return new GpuBackend(gpu, {
    ...(gpu.hardware ? tuningForRate(await stepRateOf(gpu), SUBMISSION_MS / 2) : { submissionWork: 2 ** 21 }),
    submissionsInFlight: 2 + Math.min(Math.floor((await gpu.roundTripMs()) / SUBMISSION_MS), 6),
  });
}

async function gpuBackend(): Promise<Backend> {
  try {
    return await (cachedBackend ??= openBackend());
  } catch (error) {
    cachedBackend = undefined;
    throw error;
  }
}

const page = wrap<JobCallbacks>(self as Endpoint);
const running = new Map<number, AbortController>();

async function run(id: number, job: keyof Jobs, args: unknown[], onGpu: boolean): Promise<void> {
  const controller = new AbortController();
  running.set(id, controller);
  let reportedAt = 0;
  const onProgress = (fraction: number): void => {
    if (performance.now() - reportedAt < PROGRESS_EVERY_MS) return;
    reportedAt = performance.now();
    void page.onProgress(id, fraction);
  };
  try {
    const backend = onGpu ? await gpuBackend() : cpuBackend;
    const start = JOBS[job] as (...all: unknown[]) => Promise<unknown> | AsyncGenerator;
    const results = start(backend, ...args, { signal: controller.signal, onProgress });
    for await (const result of results instanceof Promise ? [await results] : results)
      void page.onResult(id, result);
  } finally {
    running.delete(id);
  }
}

const api = { run, cancel: (id: number) => running.get(id)?.abort() };
export type LabWorkerApi = typeof api;

expose(api);
