import { Command, InvalidArgumentError, Option } from 'commander';
import { resultSourceOf } from '../../io/result-header.ts';
import { sweepDocument, type SweepResult } from '../../io/sweep-file.ts';
import { describeSolution, bisectCrossings, solutionOf } from '../../lab/sweep/solve.ts';
import { parseNumber } from '../../scene/edit.ts';
import { withBackend } from '../support/backends.ts';
import { outOption, withSceneOptions, type LabOptions } from '../support/inputs.ts';
import { requireOutputs, SWEEP_EXTENSIONS, writeSweep } from '../support/lab-output.ts';
import { print, withProgress } from '../support/output.ts';
import { sweepResumably } from '../support/sweep-progress.ts';
import { loadSweep, VARY } from './sweep.ts';

interface SolveOptions extends LabOptions {
  vary: string;
  lostAtMost: number;
  flying: 'lost' | 'safe';
}

function parseFraction(text: string): number {
  const share = text.trim().endsWith('%') ? parseNumber(text.trim().slice(0, -1)) / 100 : parseNumber(text);
  // A bare 1 is more likely meant as 1%.
  if (share >= 0 && (share < 1 || (share === 1 && text.includes('%')))) return share;
  throw new InvalidArgumentError('Allowed: a percentage such as 5%, or a share below 1 such as 0.05.');
}

async function solve(source: string, options: SolveOptions): Promise<void> {
  const { out = [], json } = options;
  const target = { lostAtMost: options.lostAtMost, flyingIsLost: options.flying === 'lost' };
  const plan = loadSweep(source, options);
  requireOutputs(out, SWEEP_EXTENSIONS);

  await withBackend(options.backend, async (backend) => {
    const swept: SweepResult = { ...resultSourceOf(backend), plan, rows: [] };
    await sweepResumably(backend, swept, out[0], async () => {
      const rows = [...swept.rows];
      await withProgress('Closing in on the edges', async (onProgress) => {
        for await (const row of bisectCrossings(backend, plan, swept.rows, target, { onProgress }))
          rows.push(row);
      });
      const solution = solutionOf(rows, target);
      const result = { ...swept, rows: rows.toSorted((one, other) => one.value - other.value) };
      await writeSweep(out, result, { solution }, { solution });
      print(
        json
          ? JSON.stringify({ ...sweepDocument(result), solution }, null, 2)
          : describeSolution(solution, plan.path).join('\n'),
      );
    });
  });
}

export const solveCommand = withSceneOptions(
  new Command('solve')
    .description('find every range of a number in which few enough flights are lost')
    .requiredOption(...VARY)
    .requiredOption('--lost-at-most <SHARE>', 'the target, such as 5%', parseFraction)
    .addOption(
      new Option('--flying <AS>', 'how flights that are still out at the end count')
        .choices(['lost', 'safe'])
        .default('lost'),
    )
    .addOption(outOption('write every value flown as .csv, .json or an .svg plot')),
).action(solve);
