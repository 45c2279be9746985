#!/usr/bin/env node
import { Command } from 'commander';
import { description, version } from '../../package.json';
import { adaptersCommand } from './commands/adapters.ts';
import { aimCommand } from './commands/aim.ts';
import { benchCommand } from './commands/bench.ts';
import { compareCommand } from './commands/compare.ts';
import { historyCommand } from './commands/history.ts';
import { mapCommand } from './commands/map.ts';
import { mergeCommand } from './commands/merge.ts';
import { portCommand } from './commands/port.ts';
import { runCommand } from './commands/run.ts';
import { scenesCommand } from './commands/scenes.ts';
import { serveCommand } from './commands/serve.ts';
import { solveCommand } from './commands/solve.ts';
import { sweepCommand } from './commands/sweep.ts';
import { trustCommand } from './commands/trust.ts';
import { validateCommand } from './commands/validate.ts';
import { runProgram } from './support/program.ts';

const program = new Command('halftwist').description(description).version(version).exitOverride();
program.addHelpText(
  'after',
  `
Examples:
  halftwist scenes
  halftwist run edge-jumps --count 4000 --time 60 --out jumps.csv
  halftwist sweep edge-jumps --count 4000 --vary forces.mobius.gm=80,100,113`,
);
const deviceCommands = [adaptersCommand, validateCommand, benchCommand()];
const laboratoryCommands = [
  sweepCommand,
  solveCommand,
  mapCommand,
  historyCommand,
  trustCommand,
  compareCommand,
  mergeCommand,
  aimCommand,
  portCommand,
];
for (const command of [serveCommand, scenesCommand, runCommand, ...deviceCommands, ...laboratoryCommands]) {
  program.addCommand(command.copyInheritedSettings(program));
}

await runProgram(program);
