import { Command } from 'commander';
import { resultSourceOf } from '../../io/result-header.ts';
import { sweepDocument, type SweepResult } from '../../io/sweep-file.ts';
import { parseValues } from '../../lab/ranges.ts';
import { parseShard } from '../../lab/shard.ts';
import { planSweep, checkSweepConvergence, sceneAtValue, type SweepPlan } from '../../lab/sweep/sweep.ts';
import { InputError } from '../../core/errors.ts';
import { sceneWarnings } from '../../scene/warnings.ts';
import { withBackend } from '../support/backends.ts';
import { loadScene, outOption, onlyOnce, withSceneOptions, type LabOptions } from '../support/inputs.ts';
import {
  requireOutputs,
  SWEEP_EXTENSIONS,
  sweepTable,
  trustReport,
  writeSweep,
} from '../support/lab-output.ts';
import { EXIT, print, printStderr, withProgress } from '../support/output.ts';
import { sweepResumably } from '../support/sweep-progress.ts';

export const VARY = [
  '--vary <PATH=VALUES>',
  'a number of the scene and its values: 80,100,113 or FROM:TO:COUNT',
  onlyOnce('one number to vary; map varies two'),
] as const;

/** Also warns of the first value that needs a warning which the scene itself does not. */
export function loadSweep(source: string, options: LabOptions & { vary: string }): SweepPlan {
  const { path, values, spaced } = parseValues(options.vary);
  const plan = planSweep(loadScene(source, options), path, values, spaced);
  const known = sceneWarnings(plan.scene);
  for (const value of plan.values) {
    const [warning] = sceneWarnings(sceneAtValue(plan, value)).filter((each) => !known.includes(each));
    if (warning === undefined) continue;
    printStderr(`warning: at ${plan.path} = ${value}: ${warning}`);
    break;
  }
  return plan;
}

async function sweepScene(
  source: string,
  options: LabOptions & { vary: string; shard?: string; trust?: boolean },
): Promise<void> {
  const { out = [], json, trust } = options;
  const shard = options.shard === undefined ? undefined : parseShard(options.shard);
  if (shard && trust)
    throw new InputError('--trust needs all the launches; allowed: one of --trust and --shard');
  const plan = loadSweep(source, options);
  requireOutputs(out, SWEEP_EXTENSIONS, shard !== undefined);

  await withBackend(options.backend, async (backend) => {
    const result: SweepResult = { ...resultSourceOf(backend, shard), plan, rows: [] };
    await sweepResumably(backend, result, out[0], async () => {
      const checks = trust
        ? await withProgress('Repeating at half the step', (onProgress) =>
            checkSweepConvergence(backend, plan, result.rows, { onProgress }),
          )
        : undefined;
      const doubted = checks
        ?.filter(({ rechecks }) => rechecks.some(({ moved }) => moved))
        .map(({ value }) => value);
      await writeSweep(out, result, { flaggedValues: doubted }, { trust: checks });
      const verdict =
        checks && trustReport(checks.map(({ value, rechecks }) => ({ label: `at ${value}, `, rechecks })));
      print(
        json
          ? JSON.stringify({ ...sweepDocument(result, false), trust: checks }, null, 2)
          : [sweepTable(result), verdict ?? []].flat().join('\n\n'),
      );
      if (doubted?.length) process.exitCode = EXIT.failed;
    });
  });
}

export const sweepCommand = withSceneOptions(
  new Command('sweep')
    .description('fly the same launches at several values of a number, and report their fates')
    .requiredOption(...VARY)
    .addOption(outOption('write .csv, .json or an .svg plot'))
    .option('--shard <I/N>', 'fly one of N parts of the launches, counted from 0, for merge')
    .option('--trust', 'repeat at half the step and twice the duration, and mark what moves'),
).action(sweepScene);
