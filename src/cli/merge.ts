import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { Command } from 'commander';
import type { MapColouring } from '../figures/map-figure.ts';
import { mapSummary } from '../io/map-file.ts';
import { mergeShards, readShard, type NamedShard } from '../io/shards.ts';
import { sweepDocument } from '../io/sweep-file.ts';
import { InputError, messageOf } from '../scene/errors.ts';
import { jsonOption, outOption } from './inputs.ts';
import {
  colourOption,
  MAP_ENDINGS,
  mapTable,
  requireOutputs,
  SWEEP_ENDINGS,
  sweepTable,
  withRawGrid,
  writeMap,
  writeSweep,
} from './lab-output.ts';
import { print, tell } from './output.ts';

function openShard(path: string): NamedShard {
  let bytes: Uint8Array;
  try {
    bytes = readFileSync(path);
  } catch (error) {
    throw new InputError(`Cannot read ${path}: ${messageOf(error)}`);
  }
  return readShard(path, bytes);
}

async function merge(
  paths: string[],
  options: { out?: string[]; colorBy: MapColouring; json?: boolean },
): Promise<void> {
  const shards = paths.map(openShard);
  const result = mergeShards(shards);
  const isSweep = 'rows' in result;
  const out = isSweep ? (options.out ?? []) : withRawGrid(options.out ?? []);
  requireOutputs(out, isSweep ? SWEEP_ENDINGS : MAP_ENDINGS);
  const overwritten = out.find((target) => paths.some((path) => resolve(path) === resolve(target)));
  if (overwritten)
    throw new InputError(`--out: found ${overwritten}, which is one of the shards; allowed: another name`);
  if (result.adapter !== shards[0]!.result.adapter)
    tell(
      `warning: the shards come from different adapters (${result.adapter}), so single flights may differ from an unsplit run.`,
    );

  if (isSweep) await writeSweep(out, result);
  else await writeMap(out, result, options.colorBy);
  if (options.json) print(JSON.stringify(isSweep ? sweepDocument(result) : mapSummary(result), null, 2));
  else print(isSweep ? sweepTable(result) : mapTable(result));
}

export const mergeCommand = new Command('merge')
  .description('join the shards of a sweep or a map')
  .argument('<file...>', 'every shard, in any order')
  .addOption(outOption('write the result, as sweep or map would'))
  .addOption(colourOption())
  .addOption(jsonOption())
  .action(merge);
