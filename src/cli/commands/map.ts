import { Command } from 'commander';
import { InputError } from '../../core/errors.ts';
import type { MapColouring } from '../../figures/map-figure.ts';
import { mapSummary, type MapResult } from '../../io/map-file.ts';
import { resultSourceOf } from '../../io/result-header.ts';
import { passes, type TrustCheck } from '../../lab/convergence.ts';
import { cellsOf, checkMapConvergence } from '../../lab/map/map.ts';
import { planMap } from '../../lab/map/plan.ts';
import { parseAxis } from '../../lab/ranges.ts';
import { parseShard, UNSHARDED } from '../../lab/shard.ts';
import { withRecord } from '../../scene/edit.ts';
import { LIMITS } from '../../scene/limits.ts';
import { emptyOutcomes } from '../../simulation/outcomes.ts';
import { adapterOption, backendOption, withNamedBackend } from '../support/backends.ts';
import { MAP_EXTENSIONS, requireOutputs, withRawGrid, writeMap } from '../support/lab-files.ts';
import { mapTable, printMapWarnings, trustReport } from '../support/lab-reports.ts';
import { mapResumably } from '../support/map-progress.ts';
import {
  colourOption,
  jsonOption,
  outOption,
  parseWholeNumber,
  SCENE_ARGUMENT,
  setOption,
  type LabOptions,
} from '../support/options.ts';
import { EXIT, print, printStderr } from '../support/output.ts';
import { withProgress } from '../support/progress.ts';
import { loadScene } from '../support/scene-input.ts';

interface MapOptions extends LabOptions {
  x: string;
  y: string;
  size: number;
  colorBy: MapColouring;
  shard?: string;
  trust?: boolean;
}

function report(result: MapResult, check: TrustCheck | undefined, json?: boolean): void {
  const verdict = check ? `\n\n${trustReport([{ label: '', ...check }])}` : '';
  print(
    json
      ? JSON.stringify({ ...mapSummary(result), trust: check?.rechecks, doubts: check?.doubts }, null, 2)
      : mapTable(result) + verdict,
  );
  printMapWarnings(result);
}

async function map(source: string, options: MapOptions): Promise<void> {
  const shard = options.shard === undefined ? undefined : parseShard(options.shard);
  if (shard && options.trust)
    throw new InputError('--trust needs the whole map; allowed: one of --trust and --shard');
  const loaded = await loadScene(source, options);
  const scene = options.colorBy === 'lyapunov' ? withRecord(loaded, 'lyapunov') : loaded;
  const plan = planMap(scene, parseAxis(options.x), parseAxis(options.y), options.size);
  const out = shard ? (options.out ?? []) : withRawGrid(options.out ?? []);
  requireOutputs(out, MAP_EXTENSIONS, shard !== undefined);

  await withNamedBackend(options, async (backend) => {
    const outcomes = emptyOutcomes(cellsOf(plan.size, shard ?? UNSHARDED).length, plan.scene);
    const result = { ...resultSourceOf(backend, shard), plan, outcomes };
    let check: TrustCheck | undefined;
    let isComplete = false;
    try {
      await mapResumably(backend, result, out[0], () => {
        isComplete = true;
        return writeMap(out, result, options.colorBy);
      });
      printStderr(
        out.length > 0
          ? `Wrote ${out.join(' and ')}.`
          : 'Add --out map.png for the picture and the raw grid.',
      );
      if (options.trust)
        check = await withProgress('Repeating at half the step', (onProgress) =>
          checkMapConvergence(backend, plan, outcomes, { onProgress }),
        );
    } finally {
      if (isComplete) report(result, check, options.json);
    }
    if (check && !passes(check)) process.exitCode = EXIT.failed;
  });
}

export const mapCommand = new Command('map')
  .description("map a particle's fate over two parameters, with one trajectory per pixel")
  .argument(...SCENE_ARGUMENT)
  .requiredOption(
    '--x <PATH=FROM:TO>',
    'the horizontal axis: a numeric scene field, azimuthDeg or headingDeg',
  )
  .requiredOption('--y <PATH=FROM:TO>', 'the vertical axis, in the same form')
  .option('--size <N>', `pixels along each side, at most ${LIMITS.mapSide}`, parseWholeNumber, 128)
  .addOption(outOption('write a .png with the raw grid beside it, or the grid as .csv or .json'))
  .addOption(colourOption())
  .option('--shard <I/N>', 'compute part I of N, counted from 0; merge joins the parts')
  .option(
    '--trust',
    'repeat at half the time step and twice the duration, and list the statistics that change',
  )
  .addOption(backendOption())
  .addOption(adapterOption())
  .addOption(setOption())
  .addOption(jsonOption())
  .action(map);
