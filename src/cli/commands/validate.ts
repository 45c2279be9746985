import { Command } from 'commander';
import { InputError } from '../../core/errors.ts';
import { describeFinding, describeVerdict } from '../../validate/report.ts';
import { standardSuite } from '../../validate/standard-suite.ts';
import { suiteFor } from '../../validate/suite.ts';
import { validate } from '../../validate/validate.ts';
import { adapterOption, backendOption, withBackend, type BackendOptions } from '../support/backends.ts';
import { countOption, jsonOption, setOption, type SceneOptions } from '../support/options.ts';
import { EXIT, print } from '../support/output.ts';
import { withProgress } from '../support/progress.ts';
import { loadScene } from '../support/scene-input.ts';

interface ValidateOptions extends SceneOptions, BackendOptions {
  json?: boolean;
}

async function validateScene(source: string | undefined, options: ValidateOptions): Promise<void> {
  if (options.backend === 'cpu') {
    throw new InputError(
      '--backend: found cpu, which is the reference itself; allowed here: auto, gpu, hardware',
    );
  }
  if (source === undefined && (options.set || options.count !== undefined)) {
    throw new InputError('--set and --count need a scene to change; the standard suite is fixed.');
  }
  const suite = source === undefined ? standardSuite() : suiteFor(source, await loadScene(source, options));
  // Never `auto`: without an adapter there is nothing to check, and that is a failure.
  const backendKind = options.backend === 'auto' ? 'gpu' : options.backend;
  const report = await withBackend({ ...options, backend: backendKind }, (backend) =>
    withProgress('Validating', (onProgress) => validate(backend, suite, { onProgress })),
  );
  print(
    options.json
      ? JSON.stringify(report, null, 2)
      : [...report.findings.map(describeFinding), '', describeVerdict(report)].join('\n'),
  );
  if (!report.passed) process.exitCode = EXIT.failed;
}

export const validateCommand = new Command('validate')
  .description('check the GPU against the f64 CPU reference')
  .argument('[scene]', 'a scene file or the name of a built-in scene; without one, the standard suite')
  .addOption(countOption())
  .addOption(backendOption('auto and gpu both need a WebGPU adapter here; cpu is refused'))
  .addOption(adapterOption())
  .addOption(setOption())
  .addOption(jsonOption())
  .action(validateScene);
