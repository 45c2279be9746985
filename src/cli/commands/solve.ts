import { Command, InvalidArgumentError, Option } from 'commander';
import { InputError } from '../../core/errors.ts';
import { resultSourceOf } from '../../io/result-header.ts';
import { sweepDocument, type SweepResult } from '../../io/sweep-file.ts';
import { solveSweep } from '../../lab/sweep/solve-sweep.ts';
import { conditionFor, describeSolution } from '../../lab/sweep/solve.ts';
import { sweepWarnings } from '../../lab/sweep/sweep.ts';
import { parseNumber } from '../../scene/edit.ts';
import { withNamedBackend } from '../support/backends.ts';
import { requireOutputs, SWEEP_EXTENSIONS, writeSweep } from '../support/lab-files.ts';
import { printWarnings } from '../support/lab-reports.ts';
import { onlyOnce, outOption, withSceneOptions, type LabOptions } from '../support/options.ts';
import { print } from '../support/output.ts';
import { withProgress } from '../support/progress.ts';
import { sweepResumably } from '../support/sweep-progress.ts';
import { loadSweep, VARY } from './sweep.ts';

interface SolveOptions extends LabOptions {
  vary: string;
  lostAtMost?: number;
  where?: string;
  flying: 'lost' | 'safe';
}

function parseFraction(text: string): number {
  const fraction = text.trim().endsWith('%')
    ? parseNumber(text.trim().slice(0, -1)) / 100
    : parseNumber(text);
  // A bare 1 is more likely meant as 1%.
  if (fraction >= 0 && (fraction < 1 || (fraction === 1 && text.includes('%')))) return fraction;
  throw new InvalidArgumentError('Allowed: a percentage such as 5%, or a fraction below 1 such as 0.05.');
}

async function solve(source: string, options: SolveOptions): Promise<void> {
  const { out = [], json } = options;
  const target = {
    lostAtMost: options.lostAtMost,
    where: options.where,
    flyingIsLost: options.flying === 'lost',
  };
  if (target.lostAtMost === undefined && target.where === undefined)
    throw new InputError('found no target; allowed: --lost-at-most, --where or both');
  const plan = await loadSweep(source, options, [options.vary]);
  conditionFor(target, plan.scene);
  requireOutputs(out, SWEEP_EXTENSIONS);

  await withNamedBackend(options, async (backend) => {
    const swept: SweepResult = { ...resultSourceOf(backend), plan, rows: [] };
    await sweepResumably(backend, swept, out[0], async () => {
      const { solution, rows } = await withProgress('Bisecting the ends of the ranges', (onProgress) =>
        solveSweep(backend, plan, swept.rows, target, { onProgress }),
      );
      const result = { ...swept, rows };
      try {
        await writeSweep(out, result, { solution }, { solution });
      } finally {
        print(
          json
            ? JSON.stringify({ ...sweepDocument(result), solution }, null, 2)
            : describeSolution(solution, plan.path).join('\n'),
        );
        printWarnings(sweepWarnings(plan, result.rows));
      }
    });
  });
}

export const solveCommand = withSceneOptions(
  new Command('solve')
    .description(
      'find the ranges of a parameter in which few enough particles are lost, or any other condition holds',
    )
    .requiredOption(...VARY, onlyOnce('one number to vary; sweep varies two'))
    .option('--lost-at-most <FRACTION>', 'the largest acceptable loss, such as 5% or 0.05', parseFraction)
    .option(
      '--where <CONDITION>',
      'a condition on the statistics, such as "lost < 5% and 10 <= flight_time_median <= 30"',
      onlyOnce('one condition; join several with and'),
    )
    .addOption(
      new Option('--flying <AS>', 'how to count particles that are still flying at the end')
        .choices(['lost', 'safe'])
        .default('lost'),
    )
    .addOption(outOption('write the statistics of every value tried as .csv, .json or an .svg plot')),
).action(solve);
