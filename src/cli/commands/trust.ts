import { Command } from 'commander';
import { subtask } from '../../core/task.ts';
import { resultSourceOf } from '../../io/result-header.ts';
import { checkConvergence, refinedScene } from '../../lab/convergence.ts';
import { requireEnsembleScene, runEnsemble } from '../../lab/run-ensemble.ts';
import { withBackend } from '../support/backends.ts';
import { statisticsTable, trustReport } from '../support/lab-reports.ts';
import { withSceneOptions, type LabOptions } from '../support/options.ts';
import { EXIT, print } from '../support/output.ts';
import { withProgress } from '../support/progress.ts';
import { loadScene } from '../support/scene-input.ts';

async function trust(source: string, options: LabOptions): Promise<void> {
  const scenes = [requireEnsembleScene(loadScene(source, options))].flatMap((scene) => [
    scene,
    refinedScene(scene),
  ]);
  await withBackend(options.backend, async (backend) => {
    const results = await withProgress(`Simulating on ${backend.adapter}`, async (onProgress) => [
      await runEnsemble(backend, scenes[0]!, subtask({ onProgress }, 0, 0.25)),
      await runEnsemble(backend, scenes[1]!, subtask({ onProgress }, 0.25, 1)),
    ]);
    const rechecks = checkConvergence(results[0]!, results[1]!);
    const passed = rechecks.every(({ moved }) => !moved);
    const rows = scenes.map(({ dt, duration }, index) => ({
      label: `${Number(dt.toPrecision(4))} s, ${duration} s`,
      statistics: results[index]!,
    }));
    print(
      options.json
        ? JSON.stringify({ ...resultSourceOf(backend), passed, rechecks }, null, 2)
        : `${statisticsTable('dt, duration', rows)}\n\n${trustReport([{ label: '', rechecks }])}`,
    );
    if (!passed) process.exitCode = EXIT.failed;
  });
}

export const trustCommand = withSceneOptions(
  new Command('trust').description(
    'check convergence: repeat at half the time step and twice the duration, and list the statistics that change',
  ),
).action(trust);
