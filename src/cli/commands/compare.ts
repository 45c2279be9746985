import { Command } from 'commander';
import { InputError } from '../../core/errors.ts';
import { subtask } from '../../core/task.ts';
import { resultSourceOf } from '../../io/result-header.ts';
import { summaryByExit } from '../../io/sweep-file.ts';
import { requireEnsembleScene, runEnsemble } from '../../lab/run-ensemble.ts';
import { ensembleWarnings, warningsOf, type LabelledEnsemble } from '../../lab/warnings.ts';
import { variantsOf } from '../../scene/comparison.ts';
import { withNamedBackend } from '../support/backends.ts';
import { printWarnings, statisticsTable } from '../support/lab-reports.ts';
import { repeatable, withSceneOptions, type LabOptions } from '../support/options.ts';
import { print } from '../support/output.ts';
import { withProgress } from '../support/progress.ts';
import { loadScene } from '../support/scene-input.ts';

async function compare(source: string, options: LabOptions & { with?: string[] }): Promise<void> {
  const scene = await loadScene(source, options);
  const entries = options.with ?? scene.view.compare;
  if (entries.length < 2 || entries.length > 4)
    throw new InputError(
      `--with: found ${entries.length} settings to compare; allowed: two to four, such as --with forces.mobius.gm=80 --with forces.mobius.gm=113`,
    );
  const variants = variantsOf({ ...scene, view: { ...scene.view, compare: entries } });
  for (const variant of variants) requireEnsembleScene(variant.scene);

  await withNamedBackend(options, async (backend) => {
    const rows: LabelledEnsemble[] = [];
    await withProgress(`Simulating on ${backend.adapter}`, async (onProgress) => {
      for (const [index, variant] of variants.entries()) {
        const task = subtask({ onProgress }, index / variants.length, (index + 1) / variants.length);
        rows.push({
          label: variant.label,
          scene: () => variant.scene,
          statistics: await runEnsemble(backend, variant.scene, task),
        });
      }
    });
    const summaries = rows.map((row, index) => ({
      settings: entries[index],
      ...summaryByExit(row.statistics, row.scene()),
      warnings: warningsOf(row.scene, row.statistics),
    }));
    print(
      options.json
        ? JSON.stringify({ ...resultSourceOf(backend), rows: summaries }, null, 2)
        : statisticsTable('setting', rows, rows[0]!.scene()),
    );
    printWarnings(ensembleWarnings(rows));
  });
}

export const compareCommand = withSceneOptions(
  new Command('compare')
    .description('compare the fates of the same particles under two to four settings')
    .option(
      '--with <SETTINGS>',
      `one setting: PATH=VALUE, or several joined by ";". Repeatable; the scene's view.compare by default`,
      repeatable,
    ),
).action(compare);
