import { Command } from 'commander';
import { InputError } from '../../core/errors.ts';
import { subtask } from '../../core/task.ts';
import { resultSourceOf } from '../../io/result-header.ts';
import { summaryByExit } from '../../io/sweep-file.ts';
import { runEnsemble, requireEnsembleScene } from '../../lab/run-ensemble.ts';
import { variantsOf } from '../../scene/comparison.ts';
import type { EnsembleStatistics } from '../../simulation/statistics.ts';
import { withBackend } from '../support/backends.ts';
import { loadScene, repeatable, withSceneOptions, type LabOptions } from '../support/inputs.ts';
import { statisticsTable } from '../support/lab-output.ts';
import { print, withProgress } from '../support/output.ts';

async function compare(source: string, options: LabOptions & { with?: string[] }): Promise<void> {
  const scene = loadScene(source, options);
  const entries = options.with ?? scene.view.compare;
  if (entries.length < 2 || entries.length > 4)
    throw new InputError(
      `--with: found ${entries.length} settings to compare; allowed: two to four, such as --with forces.mobius.gm=80 --with forces.mobius.gm=113`,
    );
  const variants = variantsOf({ ...scene, view: { ...scene.view, compare: entries } });
  for (const variant of variants) requireEnsembleScene(variant.scene);

  await withBackend(options.backend, async (backend) => {
    const rows: { label: string; tally: EnsembleStatistics }[] = [];
    await withProgress(`Flying on ${backend.adapter}`, async (onProgress) => {
      for (const [at, variant] of variants.entries()) {
        const part = subtask({ onProgress }, at / variants.length, (at + 1) / variants.length);
        rows.push({ label: variant.label, tally: await runEnsemble(backend, variant.scene, part) });
      }
    });
    const figures = rows.map(({ tally }, at) => ({ settings: entries[at], ...summaryByExit(tally) }));
    print(
      options.json
        ? JSON.stringify({ ...resultSourceOf(backend), rows: figures }, null, 2)
        : statisticsTable('setting', rows),
    );
  });
}

export const compareCommand = withSceneOptions(
  new Command('compare')
    .description('fly the same launches under two to four settings')
    .option(
      '--with <SETTINGS>',
      "PATH=VALUE, or several with ; between them; repeatable. The scene's view.compare by default",
      repeatable,
    ),
).action(compare);
