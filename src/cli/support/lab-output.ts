import { existsSync } from 'node:fs';
import { Option } from 'commander';
import { MAP_COLOURINGS, renderMap, type MapColouring } from '../../figures/map-figure.ts';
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
import { basinMetricsOf, describeBasins } from '../../lab/map/basins.ts';
import { describeFixedLaunch } from '../../lab/map/plan.ts';
import { exitsIn, summarize, overall, percent, type Estimate, type Quantiles } from '../../lab/statistics.ts';
import {
  describeConvergenceCheck,
  describeConvergence,
  type ConvergenceCheck,
} from '../../lab/convergence.ts';
import { InputError } from '../../core/errors.ts';
import {
  emptyGroup,
  statisticsOf,
  type GroupStatistics,
  type EnsembleStatistics,
} from '../../simulation/statistics.ts';
import { readPrefix, requireExtension, requireWritable, writeFilesAtomically } from './output-file.ts';
import { formatTable } from './output.ts';

export const SWEEP_EXTENSIONS = ['.csv', '.json', '.svg'];
export const MAP_EXTENSIONS = ['.png', '.csv', '.json'];

export function colourOption(): Option {
  return new Option('--color-by <WHAT>', "what a map's PNG shows").choices(MAP_COLOURINGS).default('fate');
}

/** A map's picture always comes with its raw grid: as a CSV of the same name, unless another file holds it. */
export function withRawGrid(paths: readonly string[]): string[] {
  const picture = paths.every((path) => extensionOf(path) === '.png') ? paths[0] : undefined;
  if (picture === undefined) return [...paths];
  const grid = `${picture.slice(0, -4)}.csv`;
  if (existsSync(grid) && readPrefix(grid, MAP_CSV_HEADER.length) !== MAP_CSV_HEADER)
    throw new InputError(
      `--out: the raw grid would replace ${grid}, which is no map; allowed: another name, or a second --out for the grid`,
    );
  return [...paths, grid];
}

export function requireOutputs(paths: readonly string[], endings: readonly string[], isShard = false): void {
  const allowed = isShard ? ['.json', '.csv'] : endings;
  const purpose = isShard ? ' for a shard, which merge can then draw' : '';
  if (isShard && paths.length === 0)
    throw new InputError('--shard needs --out, with a name that ends in .json or .csv');
  for (const path of paths) {
    requireExtension('--out', path, allowed, purpose);
    requireWritable(path);
  }
}

function provenanceOfJob(result: SweepResult | MapResult): Promise<Provenance> {
  const { scene, ...job } = result.plan;
  return provenanceOf(result, scene, job);
}

/** A JSON file holds its provenance already, and so does a shard's CSV. */
function writeResult(file: ExportedFile, provenance: Provenance, isShard: boolean): Promise<void> {
  const hasRoom = isShard || extensionOf(file.name) !== '.csv';
  return writeFilesAtomically(hasRoom ? [file] : [file, sidecarOf(file.name, provenance)]);
}

export async function writeSweep(
  paths: readonly string[],
  result: SweepResult,
  marks: Partial<SweepView> = {},
  more: object = {},
): Promise<void> {
  const provenance = await provenanceOfJob(result);
  const writers: Record<string, () => string> = {
    '.csv': () => sweepCsv(result),
    '.json': () => `${JSON.stringify({ ...sweepDocument(result), ...more }, null, result.shard ? 0 : 2)}\n`,
    '.svg': () => svgWithProvenance(sweepFigure({ ...result, ...marks }), provenance),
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
  const chunksOf = async (ending: string): Promise<ExportedFile['chunks']> => {
    if (ending !== '.png') return ending === '.csv' ? mapCsv(result) : mapJson(result);
    const { mapPng } = await import('../../node/map-png.ts');
    const png = await mapPng(result.plan, renderMap(result.plan, result.outcomes, colouring));
    return pngWithProvenance(new Uint8Array(png), provenance);
  };
  for (const name of paths)
    await writeResult(
      { name, chunks: await chunksOf(extensionOf(name)) },
      provenance,
      result.shard !== undefined,
    );
}

/** A line for each tally, and one under it for each exit if there are several. */
export function statisticsTable(
  heading: string,
  rows: readonly { label: string; tally: EnsembleStatistics }[],
): string {
  const exits = exitsIn(rows.map(({ tally }) => tally));
  const anyInvalid = rows.some(({ tally }) => summarize(overall(tally)).fates.invalid > 0);
  const share = ({ value, low, high }: Estimate): string =>
    `${percent(value).padStart(6)} (${percent(low).slice(0, -1)}–${percent(high).slice(0, -1)})`;
  const number = (value?: number): string =>
    value === undefined ? '' : String(Number(value.toPrecision(3)));
  const spread = (of: Quantiles | null): string =>
    of ? `${number(of.median)} (${number(of.p10)}–${number(of.p90)})` : '';
  const line = (label: string, group: GroupStatistics): string[] => {
    const { count, shares, flightTime, maxDistance, turns } = summarize(group);
    const fates = [shares.escaped, shares.landed, shares.flying, ...(anyInvalid ? [shares.invalid] : [])];
    return [
      label,
      String(count),
      ...fates.map(share),
      spread(flightTime),
      number(maxDistance?.median),
      number(turns?.median),
    ];
  };
  return `${formatTable([
    [
      heading,
      'flights',
      'escaped',
      'landed',
      'flying',
      ...(anyInvalid ? ['invalid'] : []),
      'time (s)',
      'distance (m)',
      'turns',
    ],
    ...rows.flatMap(({ label, tally }) => [
      line(label, overall(tally)),
      ...(exits.length > 1 ? exits : []).map((exit) => line(`  ${exit}`, tally[exit] ?? emptyGroup())),
    ]),
  ])}\nShares have 95% intervals. The rest are medians, the time with its 10th and 90th percentiles.`;
}

export function sweepTable({ plan, rows }: SweepResult): string {
  return statisticsTable(
    plan.path,
    rows.map(({ value, tally }) => ({ label: String(value), tally })),
  );
}

export function mapTable({ plan, outcomes, shard }: MapResult): string {
  const { scene, size } = plan;
  const figures = statisticsTable('map', [
    { label: `${size} × ${size}`, tally: statisticsOf(outcomes, scene.bodies[0]!, 0) },
  ]);
  const notes = [describeFixedLaunch(plan), shard ? '' : describeBasins(basinMetricsOf(outcomes.fate, size))];
  return [figures, ...notes.filter(Boolean).map((note) => `${note}.`)].join('\n');
}

/** The figures that moved, each after its label, and the verdict. */
export function trustReport(checks: readonly { label: string; rechecks: ConvergenceCheck[] }[]): string {
  const moved = checks.flatMap(({ label, rechecks }) =>
    rechecks.filter((each) => each.moved).map((each) => `MOVED  ${label}${describeConvergenceCheck(each)}`),
  );
  return [...moved, describeConvergence(checks.flatMap(({ rechecks }) => rechecks))].join('\n');
}
