import { Command } from 'commander';
import type { MapColouring } from '../../figures/map-figure.ts';
import { mapSummary } from '../../io/map-file.ts';
import { resultSourceOf } from '../../io/result-header.ts';
import { runMap, checkMapConvergence } from '../../lab/map/map.ts';
import { planMap } from '../../lab/map/plan.ts';
import { parseAxis } from '../../lab/ranges.ts';
import { parseShard } from '../../lab/shard.ts';
import { InputError } from '../../core/errors.ts';
import { LIMITS } from '../../scene/limits.ts';
import { backendOption, withBackend } from '../support/backends.ts';
import {
  jsonOption,
  loadScene,
  outOption,
  parseWholeNumber,
  SCENE_ARGUMENT,
  setOption,
  type LabOptions,
} from '../support/inputs.ts';
import {
  colourOption,
  MAP_EXTENSIONS,
  mapTable,
  requireOutputs,
  trustReport,
  withRawGrid,
  writeMap,
} from '../support/lab-output.ts';
import { EXIT, print, printStderr, withProgress } from '../support/output.ts';

interface MapOptions extends LabOptions {
  x: string;
  y: string;
  size: number;
  colorBy: MapColouring;
  shard?: string;
  trust?: boolean;
}

async function map(source: string, options: MapOptions): Promise<void> {
  const shard = options.shard === undefined ? undefined : parseShard(options.shard);
  if (shard && options.trust)
    throw new InputError('--trust needs the whole map; allowed: one of --trust and --shard');
  const plan = planMap(loadScene(source, options), parseAxis(options.x), parseAxis(options.y), options.size);
  const out = shard ? (options.out ?? []) : withRawGrid(options.out ?? []);
  requireOutputs(out, MAP_EXTENSIONS, shard !== undefined);

  await withBackend(options.backend, async (backend) => {
    const outcomes = await withProgress(`Mapping on ${backend.adapter}`, (onProgress) =>
      runMap(backend, plan, { onProgress }, shard),
    );
    const result = { ...resultSourceOf(backend, shard), plan, outcomes };
    await writeMap(out, result, options.colorBy);
    printStderr(
      out.length > 0 ? `Wrote ${out.join(' and ')}.` : 'Add --out map.png for the picture and the raw grid.',
    );
    const rechecks = options.trust
      ? await withProgress('Repeating at half the step', (onProgress) =>
          checkMapConvergence(backend, plan, outcomes, { onProgress }),
        )
      : undefined;
    const verdict = rechecks ? `\n\n${trustReport([{ label: '', rechecks }])}` : '';
    print(
      options.json
        ? JSON.stringify({ ...mapSummary(result), trust: rechecks }, null, 2)
        : mapTable(result) + verdict,
    );
    if (rechecks?.some(({ moved }) => moved)) process.exitCode = EXIT.failed;
  });
}

export const mapCommand = new Command('map')
  .description('map the fate over two numbers, one flight a pixel')
  .argument(...SCENE_ARGUMENT)
  .requiredOption('--x <PATH=FROM:TO>', 'a number of the scene, or azimuthDeg or headingDeg')
  .requiredOption('--y <PATH=FROM:TO>', 'another')
  .option('--size <N>', `flights along each side, at most ${LIMITS.mapSide}`, parseWholeNumber, 128)
  .addOption(outOption('write a .png with the raw grid beside it, or the grid as .csv or .json'))
  .addOption(colourOption())
  .option('--shard <I/N>', 'fly one of N parts of the map, counted from 0, for merge')
  .option('--trust', 'repeat at half the step and twice the duration, and mark what moves')
  .addOption(backendOption())
  .addOption(setOption())
  .addOption(jsonOption())
  .action(map);
