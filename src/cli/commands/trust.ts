import { Command } from 'commander';
import { subtask } from '../../core/task.ts';
import { resultSourceOf } from '../../io/result-header.ts';
import { passes, refinedScene, runConvergenceCheck } from '../../lab/convergence.ts';
import { summarizeGroups } from '../../lab/rounding-sensitivity.ts';
import { requireEnsembleScene, runEnsemble } from '../../lab/run-ensemble.ts';
import { doubtsAbout, warningsOf } from '../../lab/warnings.ts';
import { withNamedBackend } from '../support/backends.ts';
import { printWarnings, statisticsTable, trustReport } from '../support/lab-reports.ts';
import { withSceneOptions, type LabOptions } from '../support/options.ts';
import { EXIT, print } from '../support/output.ts';
import { withProgress } from '../support/progress.ts';
import { loadScene } from '../support/scene-input.ts';

async function trust(source: string, options: LabOptions): Promise<void> {
  const scene = requireEnsembleScene(await loadScene(source, options));
  const scenes = [scene, refinedScene(scene)];
  await withNamedBackend(options, async (backend) => {
    const [original, { refined, rechecks }] = await withProgress(
      `Simulating on ${backend.adapter}`,
      async (onProgress) => {
        const statistics = await runEnsemble(backend, scene, subtask({ onProgress }, 0, 0.2));
        const check = await runConvergenceCheck(
          statistics,
          (durationFactor, task) => runEnsemble(backend, refinedScene(scene, durationFactor), task),
          subtask({ onProgress }, 0.2, 1),
        );
        return [statistics, check] as const;
      },
    );
    const check = { rechecks, doubts: doubtsAbout(original) };
    const [passed, warnings] = [passes(check), warningsOf(() => scene, original)];
    const { stepTooLong, roundingLoss, roundingSensitive } = summarizeGroups(Object.values(original));
    const rows = scenes.map(({ dt, duration }, index) => ({
      label: `${Number(dt.toPrecision(4))} s, ${duration} s`,
      statistics: index === 0 ? original : refined,
    }));
    print(
      options.json
        ? JSON.stringify(
            {
              ...resultSourceOf(backend),
              passed,
              ...check,
              stepTooLong,
              roundingLoss,
              roundingSensitive,
              warnings,
            },
            null,
            2,
          )
        : `${statisticsTable('dt, duration', rows, scene)}\n\n${trustReport([{ label: '', ...check }])}`,
    );
    printWarnings(warnings);
    if (!passed) process.exitCode = EXIT.failed;
  });
}

export const trustCommand = withSceneOptions(
  new Command('trust').description(
    'check convergence: repeat at half the time step and twice the duration, and list the statistics that change',
  ),
).action(trust);
