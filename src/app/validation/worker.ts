import { GpuBackend } from '../../gpu/backend.ts';
import { openGpu } from '../../gpu/device/context.ts';
import { describeFinding, describeVerdict } from '../../validate/report.ts';
import { standardSuite, suiteFor } from '../../validate/suite.ts';
import { validate } from '../../validate/validate.ts';
import { messageOf } from '../../core/errors.ts';
import type { Scene } from '../../scene/schema.ts';

export type News = { share: number; status: string } | { finding: string; passed: boolean };

function send(news: News): void {
  postMessage(news);
}

async function run(scene: Scene | null): Promise<string> {
  const backend = new GpuBackend(await openGpu(navigator.gpu));
  const report = await validate(
    backend,
    scene ? suiteFor(scene.name ?? 'This scene', scene) : standardSuite(),
    {
      onProgress: (share, status) => send({ share, status: `${status}…` }),
      onFinding: (finding) => send({ finding: describeFinding(finding), passed: finding.passed }),
    },
  );
  return describeVerdict(report);
}

addEventListener('message', ({ data }: MessageEvent<Scene | null>) => {
  void run(data)
    .catch((error: unknown) => `FAILED: ${messageOf(error)}`)
    .then((status) => send({ share: 1, status }));
});
