// Checks and writes the output files of sweeps and maps.
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { InputError } from '../../core/errors.ts';
import { renderMap, type MapColouring } from '../../figures/map-figure.ts';
import { sweepFigure, type SweepView } from '../../figures/sweep-figure.ts';
import { extensionOf, type ExportedFile } from '../../io/export.ts';
import { MAP_CSV_HEADER, mapCsv, mapJson, type MapResult } from '../../io/map-file.ts';
import {
  pngWithProvenance,
  provenanceOf,
  sidecarOf,
  svgWithProvenance,
  type Provenance,
} from '../../io/provenance.ts';
import { sweepCsv, sweepDocument, type SweepResult } from '../../io/sweep-file.ts';
import { readPrefix, requireExtension, requireOutput, writeFilesAtomically } from './output-file.ts';

export const SWEEP_EXTENSIONS = ['.csv', '.json', '.svg'];
export const MAP_EXTENSIONS = ['.png', '.csv', '.json'];

/** Adds a CSV of the same name to a map's PNG, unless another output holds the grid's values. */
export function withRawGrid(paths: readonly string[]): string[] {
  const picture = paths.every((path) => extensionOf(path) === '.png') ? paths[0] : undefined;
  if (picture === undefined) return [...paths];
  const grid = `${picture.slice(0, -4)}.csv`;
  if (existsSync(grid) && readPrefix(grid, MAP_CSV_HEADER.length) !== MAP_CSV_HEADER)
    throw new InputError(
      `--out: the raw grid would replace ${grid}, which is not a map's CSV; allowed: another name, or a second --out for the grid`,
    );
  return [...paths, grid];
}

/** Only a CSV needs a sidecar for its provenance, unless it is a shard, whose last line holds it. */
function hasSidecar(name: string, isShard: boolean): boolean {
  return !isShard && extensionOf(name) === '.csv';
}

/** Call this after the inputs have been read, since it refuses an output that would replace one. */
export function requireOutputs(
  paths: readonly string[],
  extensions: readonly string[],
  isShard = false,
): void {
  const allowed = isShard ? ['.json', '.csv'] : extensions;
  const purpose = isShard ? ' for a shard (merge draws the picture)' : '';
  if (isShard && paths.length === 0)
    throw new InputError('--shard needs --out, with a name that ends in .json or .csv');
  // A name that is given twice gets the same contents twice, which does no harm.
  for (const path of new Map(paths.map((each) => [resolve(each), each])).values()) {
    requireExtension('--out', path, allowed, purpose);
    requireOutput('--out', path, hasSidecar(path, isShard));
  }
}

function provenanceOfJob(result: SweepResult | MapResult): Promise<Provenance> {
  const { scene, ...job } = result.plan;
  return provenanceOf(result, scene, job);
}

export function writeResult(file: ExportedFile, provenance: Provenance, isShard: boolean): Promise<void> {
  return writeFilesAtomically(
    hasSidecar(file.name, isShard) ? [file, sidecarOf(file.name, provenance)] : [file],
  );
}

export async function writeSweep(
  paths: readonly string[],
  result: SweepResult,
  annotations: Partial<SweepView> = {},
  extraJson: object = {},
): Promise<void> {
  const provenance = await provenanceOfJob(result);
  const writers: Record<string, () => string> = {
    '.csv': () => sweepCsv(result),
    '.json': () =>
      `${JSON.stringify({ ...sweepDocument(result), ...extraJson }, null, result.shard ? 0 : 2)}\n`,
    '.svg': () => svgWithProvenance(sweepFigure({ ...result, ...annotations }), provenance),
  };
  for (const name of paths)
    await writeResult(
      { name, chunks: [writers[extensionOf(name)]!()] },
      provenance,
      result.shard !== undefined,
    );
}

export async function writeMap(
  paths: readonly string[],
  result: MapResult,
  colouring: MapColouring,
): Promise<void> {
  const provenance = await provenanceOfJob(result);
  const chunksOf = async (extension: string): Promise<ExportedFile['chunks']> => {
    if (extension !== '.png') return extension === '.csv' ? mapCsv(result) : mapJson(result);
    const { mapPng } = await import('../../node/map-png.ts');
    const png = await mapPng(renderMap(result.plan, result.outcomes, colouring));
    return pngWithProvenance(new Uint8Array(png), provenance);
  };
  for (const name of paths)
    await writeResult(
      { name, chunks: await chunksOf(extensionOf(name)) },
      provenance,
      result.shard !== undefined,
    );
}
