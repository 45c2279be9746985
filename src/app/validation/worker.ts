import { expose, wrap, type Endpoint } from 'comlink';
import { GpuBackend } from '../../gpu/backend.ts';
import { openGpu } from '../../gpu/device/context.ts';
import { describeFinding, describeVerdict } from '../../validate/report.ts';
import { standardSuite, suiteFor } from '../../validate/suite.ts';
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

const api = { run };
export type ValidationWorkerApi = typeof api;

expose(api);
