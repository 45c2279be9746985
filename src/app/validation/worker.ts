import { expose, wrap, type Endpoint } from 'comlink';
import { MAX_COUNT, MIN_COUNT, WORKLOADS } from '../../../bench/workloads/index.ts';
import { GpuBackend } from '../../gpu/backend.ts';
import { openGpu } from '../../gpu/device/context.ts';
import { stepRateOf } from '../../gpu/device/speed.ts';
import { describeFinding, describeVerdict } from '../../validate/report.ts';
import { standardSuite } from '../../validate/standard-suite.ts';
import { suiteFor } from '../../validate/suite.ts';
import { validate } from '../../validate/validate.ts';
import type { Scene } from '../../scene/schema.ts';

/** What the page exposes to this worker. */
export interface ValidationCallbacks {
  onProgress(fraction: number, status: string): void;
  onFinding(text: string, passed: boolean): void;
}

const page = wrap<ValidationCallbacks>(self as Endpoint);

/** Validates a scene, or the standard suite if there is none, and returns the verdict. */
async function run(scene: Scene | null): Promise<string> {
  const backend = new GpuBackend(await openGpu(navigator.gpu));
  const report = await validate(
    backend,
    scene ? suiteFor(scene.name ?? 'This scene', scene) : standardSuite(),
    {
      onProgress: (fraction, status) => void page.onProgress(fraction, `${status}…`),
      onFinding: (finding) => void page.onFinding(describeFinding(finding), finding.passed),
    },
  );
  return describeVerdict(report);
}

/** The workloads behind the README's figures. */
const PAGE_WORKLOADS = ['stepping', 'ceiling', 'drawing', 'adaptive', 'ropes', 'cloth'];
/** The benchmark has as many particles as the GPU steps in this time, in ms, so that a phone finishes too. */
const MS_PER_STEP = 0.25;

/** Runs the benchmark, and returns its summary. */
async function benchmark(): Promise<string> {
  const { runBenchmark } = await import('../../../bench/run.ts');
  const backend = new GpuBackend(await openGpu(navigator.gpu));
  const affordable = 2 ** Math.floor(Math.log2(MS_PER_STEP * (await stepRateOf(backend.gpu))));
  const { failures } = await runBenchmark(
    backend,
    Object.fromEntries(PAGE_WORKLOADS.map((name) => [name, WORKLOADS[name]!])),
    Math.max(MIN_COUNT, Math.min(affordable, MAX_COUNT)),
    {
      onProgress: (fraction, name) => void page.onProgress(fraction, `Measuring ${name}…`),
      onText: (text, passed) => void page.onFinding(text.trim(), passed),
    },
  );
  return failures.length > 0
    ? `The benchmark FAILED in ${failures.length} workloads.`
    : 'The benchmark is done.';
}

const api = { run, benchmark };
export type ValidationWorkerApi = typeof api;

expose(api);
