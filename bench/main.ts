// `halftwist bench`, with the workloads that are for the project's developers. docs/performance.md describes them all.
import { benchCommand } from '../src/cli/commands/bench.ts';
import { runProgram } from '../src/cli/support/program.ts';

const command = benchCommand({
  picture: async () => (await import('./workloads/start-up.ts')).firstPictureRows,
  page: async () => (await import('./workloads/start-up.ts')).pageRows,
  rapier: async () =>
    (await import('./workloads/collisions.ts')).rapierRows(
      (await import('./peers/rapier-grains.ts')).rapierGrains,
    ),
});
await runProgram(command.exitOverride());
