import { arch, release, type } from 'node:os';
import { Command } from 'commander';
import { MAX_COUNT, MIN_COUNT, WORKLOADS, type Workloads } from '../../../bench/workloads/index.ts';
import { InputError, suggestion } from '../../core/errors.ts';
import type { GpuBackend } from '../../gpu/backend.ts';
import { describeFinding, describeVerdict } from '../../validate/report.ts';
import { standardSuite } from '../../validate/standard-suite.ts';
import { validate, type Report } from '../../validate/validate.ts';
import { adapterOption, backendOption, withBackend, type BackendOptions } from '../support/backends.ts';
import { EXIT, print, printStderr } from '../support/output.ts';
import { withProgress } from '../support/progress.ts';

interface BenchOptions extends BackendOptions {
  json?: boolean;
  validate?: boolean;
  count: number;
  only?: string[];
}

function parseCount(text: string): number {
  const count = Number(text);
  if (Number.isInteger(count) && count >= MIN_COUNT && count <= MAX_COUNT) return count;
  throw new InputError(`--count: found ${text}; allowed: a whole number from ${MIN_COUNT} to ${MAX_COUNT}`);
}

function parseNames(text: string, names: string[]): string[] {
  const unknown = text.split(',').find((name) => !names.includes(name));
  if (unknown === undefined) return text.split(',');
  throw new InputError(
    `--only: found "${unknown}"; allowed: ${names.join(', ')}.${suggestion(unknown, names)}`,
  );
}

async function measure(backend: GpuBackend, workloads: Workloads, options: BenchOptions): Promise<void> {
  const log = options.json ? printStderr : print;
  const platform = `Node ${process.versions.node} on ${type()} ${release()} ${arch()}`;
  log(platform);
  let validation: Report | undefined;
  if (options.validate) {
    validation = await withProgress('Validating', (onProgress) =>
      validate(backend, standardSuite(), { onProgress }),
    );
    log([...validation.findings.map(describeFinding), '', describeVerdict(validation), ''].join('\n'));
  }
  const names = options.only ?? Object.keys(workloads).filter((name) => backend.hardware || name !== 'aims');
  const chosen = Object.fromEntries(names.map((name) => [name, workloads[name]!]));
  const { runBenchmark } = await import('../../../bench/run.ts');
  const result = await runBenchmark(backend, chosen, options.count, { onText: log });
  if (options.json) print(JSON.stringify({ ...result, platform, validation }, null, 2));
  if (result.failures.length > 0 || validation?.passed === false) process.exitCode = EXIT.failed;
}

/** `more` are workloads that need the project's source. */
export function benchCommand(more: Workloads = {}): Command {
  const workloads = { ...WORKLOADS, ...more };
  const names = Object.keys(workloads);
  return new Command('bench')
    .description('measure Halftwist on this GPU, against three.js and against its own targets')
    .option(
      '--only <names>',
      `workloads to run, from ${names.join(',')} (default: all, but aims only on a hardware GPU)`,
      (text) => parseNames(text, names),
    )
    .option('--count <N>', 'the particle count, to which the workloads are scaled', parseCount, MAX_COUNT)
    .option('--validate', 'run the standard suite first, for one report to attach to a bug')
    .option('--json', 'print JSON, and send the text report to standard error')
    .addOption(backendOption('auto and gpu both need a WebGPU adapter here; cpu is refused'))
    .addOption(adapterOption())
    .action((options: BenchOptions) => {
      if (options.backend === 'cpu')
        throw new InputError('--backend: found cpu; allowed here: auto, gpu, hardware');
      return withBackend(
        { ...options, backend: options.backend === 'auto' ? 'gpu' : options.backend },
        (backend) => measure(backend as GpuBackend, workloads, options),
      );
    });
}
