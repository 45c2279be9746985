import { Command } from 'commander';
import { InputError } from '../../core/errors.ts';
import { resultSourceOf } from '../../io/result-header.ts';
import { sweepDocument, type SweepResult } from '../../io/sweep-file.ts';
import { passes } from '../../lab/convergence.ts';
import { parseValues } from '../../lab/ranges.ts';
import { parseShard } from '../../lab/shard.ts';
import {
  checkSweepConvergence,
  describePaths,
  describePoint,
  planSweep,
  pointsOf,
  sceneAt,
  sweepWarnings,
  type SweepPlan,
} from '../../lab/sweep/sweep.ts';
import { sceneWarnings } from '../../scene/warnings/index.ts';
import { withNamedBackend } from '../support/backends.ts';
import { requireOutputs, SWEEP_EXTENSIONS, writeSweep } from '../support/lab-files.ts';
import { printWarnings, sweepTable, trustReport } from '../support/lab-reports.ts';
import { outOption, repeatable, withSceneOptions, type LabOptions } from '../support/options.ts';
import { EXIT, print, printStderr } from '../support/output.ts';
import { withProgress } from '../support/progress.ts';
import { loadScene } from '../support/scene-input.ts';
import { sweepResumably } from '../support/sweep-progress.ts';

export const VARY = [
  '--vary <PATH=VALUES>',
  'a numeric scene field and its values: 80,100,113 or FROM:TO:COUNT',
] as const;

/**
 * Plans the sweep, and warns about the first point that causes a scene warning which the original scene does not
 * have.
 */
export async function loadSweep(
  source: string,
  options: LabOptions,
  varied: readonly string[],
): Promise<SweepPlan> {
  if (varied.length > 2)
    throw new InputError(`--vary: found ${varied.length}; allowed: one or two numbers to vary`);
  const [first, second] = varied.map(parseValues);
  const plan = planSweep(await loadScene(source, options), first!.path, first!.values, first!.spaced, second);
  const known = sceneWarnings(plan.scene);
  for (const point of pointsOf(plan)) {
    const [warning] = sceneWarnings(sceneAt(plan, point)).filter((each) => !known.includes(each));
    if (warning === undefined) continue;
    printStderr(`warning: at ${describePaths(plan)} = ${describePoint(point)}: ${warning}`);
    break;
  }
  return plan;
}

async function sweepScene(
  source: string,
  options: LabOptions & { vary: string[]; shard?: string; trust?: boolean },
): Promise<void> {
  const { out = [], json, trust } = options;
  const shard = options.shard === undefined ? undefined : parseShard(options.shard);
  if (shard && trust)
    throw new InputError('--trust needs the whole sweep; allowed: one of --trust and --shard');
  const plan = await loadSweep(source, options, options.vary);
  requireOutputs(out, SWEEP_EXTENSIONS, shard !== undefined);

  await withNamedBackend(options, async (backend) => {
    const result: SweepResult = { ...resultSourceOf(backend, shard), plan, rows: [] };
    await sweepResumably(backend, result, out[0], async () => {
      const checks = trust
        ? await withProgress('Repeating at half the step', (onProgress) =>
            checkSweepConvergence(backend, plan, result.rows, { onProgress }),
          )
        : undefined;
      const doubted = checks?.filter((check) => !passes(check));
      const verdict =
        checks && trustReport(checks.map((check) => ({ label: `at ${describePoint(check)}, `, ...check })));
      try {
        await writeSweep(out, result, { flagged: doubted }, { trust: checks });
      } finally {
        print(
          json
            ? JSON.stringify({ ...sweepDocument(result, false), trust: checks }, null, 2)
            : [sweepTable(result), verdict ?? []].flat().join('\n\n'),
        );
        printWarnings(sweepWarnings(plan, result.rows));
      }
      if (doubted?.length) process.exitCode = EXIT.failed;
    });
  });
}

export const sweepCommand = withSceneOptions(
  new Command('sweep')
    .description(
      'simulate the same particles at several values of one or two parameters, and report their fates',
    )
    .requiredOption(VARY[0], `${VARY[1]}; give two for a heat map`, repeatable)
    .addOption(outOption('write .csv, .json or an .svg plot'))
    .option('--shard <I/N>', 'compute part I of N, counted from 0; merge joins the parts')
    .option(
      '--trust',
      'repeat at half the time step and twice the duration, and list the statistics that change',
    ),
).action(sweepScene);
