import { extname } from 'node:path';
import { Command, Option } from 'commander';
import { csvChunks } from '../io/write/csv.ts';
import { stateTable } from '../io/write/state.ts';
import { InputError } from '../scene/errors.ts';
import { MAX_STEPS } from '../simulation/clock.ts';
import { stateHash } from '../simulation/hash.ts';
import { runSteps, stepsFor } from '../simulation/run.ts';
import { FATES, type Backend, type Census } from '../simulation/simulation.ts';
import { readBlocks } from '../simulation/snapshot.ts';
import { backendOption, withBackend, type BackendChoice } from './backends.ts';
import {
  countOption,
  jsonOption,
  loadScene,
  parseAmount,
  parseWhole,
  SCENE_ARGUMENT,
  setOption,
  type SceneOptions,
} from './inputs.ts';
import { requireWritable, writeWhole } from './output-file.ts';
import { print, table, tell, withProgress } from './output.ts';

interface RunOptions extends SceneOptions {
  time?: number;
  steps?: number;
  out?: string;
  backend: BackendChoice;
  json?: boolean;
}

interface RunResult {
  backend: Backend['kind'];
  adapter: string;
  particles: number;
  steps: number;
  time: number;
  fates: Census['fates'];
  hash: string;
  stepsPerSecond: number;
}

function summary({
  backend,
  adapter,
  particles,
  steps,
  time,
  fates,
  hash,
  stepsPerSecond,
}: RunResult): string {
  const number = (value: number): string => value.toLocaleString('en', { maximumFractionDigits: 6 });
  const share = (count: number): string =>
    particles > 0 ? ` (${((100 * count) / particles).toFixed(1)}%)` : '';
  return table([
    ['backend', `${backend} (${adapter})`],
    ['particles', number(particles)],
    ['time', `${number(time)} s in ${number(steps)} steps`],
    ...FATES.map((fate) => [fate, number(fates[fate]) + share(fates[fate])]),
    ['speed', `${number(Number(stepsPerSecond.toPrecision(3)))} particle-steps/s`],
    ['hash', hash],
  ]);
}

async function run(source: string, options: RunOptions): Promise<void> {
  const { out } = options;
  const scene = loadScene(source, options);
  const steps = options.steps ?? stepsFor(options.time ?? scene.duration, scene.dt);
  if (steps > MAX_STEPS)
    throw new InputError(`The run would take ${steps} steps; allowed: at most ${MAX_STEPS}`);
  if (out !== undefined) {
    if (extname(out).toLowerCase() !== '.csv')
      throw new InputError(`--out: found ${out}; allowed: a name that ends in .csv`);
    requireWritable(out);
  }

  const result = await withBackend(options.backend, async (backend): Promise<RunResult> => {
    const simulation = await backend.create(scene);
    // Seeding is not stepping.
    await simulation.step(0);
    const began = performance.now();
    await withProgress(`Stepping on ${backend.adapter}`, (report) => runSteps(simulation, steps, report));
    const seconds = (performance.now() - began) / 1000;
    const state = { scene, count: simulation.count, blocks: () => readBlocks(simulation) };
    if (out !== undefined) await writeWhole(out, csvChunks(stateTable(state)));
    const { fates, particleSteps } = await simulation.census();
    return {
      backend: backend.kind,
      adapter: backend.adapter,
      particles: simulation.count,
      steps: simulation.steps,
      time: simulation.time,
      fates,
      hash: await stateHash(simulation),
      stepsPerSecond: particleSteps > 0 ? particleSteps / seconds : 0,
    };
  });
  if (result.fates.invalid > 0)
    tell(`warning: ${result.fates.invalid} of the particles left the finite range. Try a shorter dt.`);
  print(options.json ? JSON.stringify(result, null, 2) : summary(result));
}

export const runCommand = new Command('run')
  .description('simulate a scene and report its fates')
  .argument(...SCENE_ARGUMENT)
  .addOption(
    new Option('--time <S>', "simulated seconds; the scene's duration by default").argParser(parseAmount),
  )
  .addOption(new Option('--steps <N>', 'the number of steps').argParser(parseWhole).conflicts('time'))
  .addOption(countOption())
  .option('--out <FILE>', 'write the final state as .csv')
  .addOption(backendOption())
  .addOption(setOption())
  .addOption(jsonOption())
  .action(run);
