import { Command } from 'commander';
import { subtask } from '../../core/task.ts';
import { resultSourceOf } from '../../io/result-header.ts';
import { runEnsemble, requireEnsembleScene } from '../../lab/run-ensemble.ts';
import { checkConvergence, refinedScene } from '../../lab/convergence.ts';
import { withBackend } from '../support/backends.ts';
import { loadScene, withSceneOptions, type LabOptions } from '../support/inputs.ts';
import { statisticsTable, trustReport } from '../support/lab-output.ts';
import { EXIT, print, withProgress } from '../support/output.ts';

async function trust(source: string, options: LabOptions): Promise<void> {
  const scenes = [requireEnsembleScene(loadScene(source, options))].flatMap((scene) => [
    scene,
    refinedScene(scene),
  ]);
  await withBackend(options.backend, async (backend) => {
    const tallies = await withProgress(`Flying on ${backend.adapter}`, async (onProgress) => [
      await runEnsemble(backend, scenes[0]!, subtask({ onProgress }, 0, 0.25)),
      await runEnsemble(backend, scenes[1]!, subtask({ onProgress }, 0.25, 1)),
    ]);
    const rechecks = checkConvergence(tallies[0]!, tallies[1]!);
    const passed = rechecks.every(({ moved }) => !moved);
    const rows = scenes.map(({ dt, duration }, at) => ({
      label: `${Number(dt.toPrecision(4))} s, ${duration} s`,
      tally: tallies[at]!,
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
    'fly a scene again at half the step and twice the duration, and mark what moves',
  ),
).action(trust);
