import { InputError, messageOf } from '../core/errors.ts';
import { cellsOf } from '../lab/map/map.ts';
import { overall } from '../lab/statistics.ts';
import { describePoint, pointsOf, sceneAt } from '../lab/sweep/sweep.ts';
import { particleCount } from '../scene/bodies/index.ts';
import { firstDifference } from '../scene/difference.ts';
import { childOf } from '../scene/json-schema.ts';
import { emptyOutcomes, scatter } from '../simulation/outcomes.ts';
import { mergeStatistics } from '../simulation/statistics.ts';
import { gridOfCsv, MAP_FORMAT, readMap, type MapResult } from './map-file.ts';
import { RESULT_VERSION, SHARD_TRAILER } from './result-header.ts';
import { readSweep, SWEEP_FORMAT, type SweepResult } from './sweep-file.ts';
import { decodeJsonText } from './text-encoding.ts';

export type LabResult = SweepResult | MapResult;

export interface ShardFile {
  name: string;
  /** The release of Halftwist that computed the shard. */
  release: string;
  result: LabResult;
}

const NOT_A_SHARD =
  'found no complete shard; allowed: a .json or .csv file as sweep or map wrote it with --shard';

function parseShardText(text: string): Omit<ShardFile, 'name'> {
  const lines = text.trimStart().startsWith('{') ? undefined : text.trimEnd().split(/\r?\n/);
  if (lines && !lines.at(-1)!.startsWith(SHARD_TRAILER)) throw new Error(NOT_A_SHARD);
  let document: unknown;
  try {
    document = JSON.parse(lines ? lines.pop()!.slice(SHARD_TRAILER.length) : text);
  } catch {
    throw new Error(NOT_A_SHARD);
  }
  const [format, version] = [childOf(document, 'format'), childOf(document, 'version')];
  if ((format !== SWEEP_FORMAT && format !== MAP_FORMAT) || childOf(document, 'shard') === undefined)
    throw new Error(NOT_A_SHARD);
  if (version !== RESULT_VERSION)
    throw new Error(`found version ${JSON.stringify(version)}; allowed: ${RESULT_VERSION}`);
  const release = String(childOf(document, 'halftwist'));
  if (format === MAP_FORMAT) {
    const withGrid = lines ? { ...(document as object), grid: gridOfCsv(lines, document) } : document;
    return { release, result: readMap(withGrid) };
  }
  const result = readSweep(document);
  if (result.rows.length < pointsOf(result.plan).length)
    throw new Error('found a sweep that is not finished; run its command again to finish it');
  return { release, result };
}

export function readShard(name: string, bytes: Uint8Array): ShardFile {
  try {
    return { name, ...parseShardText(decodeJsonText(bytes)) };
  } catch (error) {
    throw new InputError(`${name}: ${messageOf(error)}`);
  }
}

function requireOneOfEach(shards: readonly ShardFile[]): void {
  const { name: firstName, result: first } = shards[0]!;
  const { of } = first.shard!;
  const names = new Map<number, string>();
  for (const { name, result } of shards) {
    const { index } = result.shard!;
    const difference =
      'rows' in result !== 'rows' in first
        ? 'kind: one is a sweep and the other a map'
        : result.shard!.of === of
          ? firstDifference(first.plan, result.plan, ['scene.view'])
          : 'the number of shards';
    if (difference)
      throw new InputError(
        `${name}: found a shard of a different job from that of ${firstName}. They differ in ${difference}.`,
      );
    if (names.has(index))
      throw new InputError(`${name}: found shard ${index}/${of} a second time, after ${names.get(index)}`);
    names.set(index, name);
  }
  const missing: string[] = [];
  for (let index = 0; index < of && missing.length < 20; index++)
    if (!names.has(index)) missing.push(`${index}/${of}`);
  const unlisted = of - names.size - missing.length;
  if (missing.length > 0)
    throw new InputError(
      `found no file for ${missing.length > 1 ? 'shards' : 'shard'} ${missing.join(', ')}${unlisted > 0 ? ` and ${unlisted} more` : ''}, missing from the job of ${firstName}`,
    );
}

function mergeSweeps(parts: readonly SweepResult[]): Pick<SweepResult, 'plan' | 'rows'> {
  const { plan } = parts[0]!;
  const rows = pointsOf(plan).map((point, valueIndex) => {
    const statistics = mergeStatistics(parts.map((part) => part.rows[valueIndex]!.statistics));
    const [found, expected] = [
      overall(statistics).fates.reduce((sum, count) => sum + count),
      particleCount(sceneAt(plan, point).bodies),
    ];
    if (found !== expected)
      throw new InputError(
        `found ${found} flights at the value ${describePoint(point)} where there should be ${expected}, so a shard is damaged`,
      );
    return { ...point, statistics };
  });
  return { plan, rows };
}

function mergeMaps(parts: readonly MapResult[]): Pick<MapResult, 'plan' | 'outcomes'> {
  const { plan } = parts[0]!;
  const outcomes = emptyOutcomes(plan.size ** 2, plan.scene);
  for (const part of parts) {
    const cells = cellsOf(plan.size, part.shard!);
    scatter(part.outcomes, outcomes, (row) => cells[row]!);
  }
  return { plan, outcomes };
}

/** Joins shards into the result that an unsharded run would give. It lists every backend and adapter that took part. */
export function mergeShards(shards: readonly ShardFile[]): LabResult {
  requireOneOfEach(shards);
  const parts = shards
    .map(({ result }) => result)
    .toSorted((one, other) => one.shard!.index - other.shard!.index);
  const distinct = (key: 'backend' | 'adapter'): string =>
    [...new Set(parts.map((part) => part[key]))].join(' + ');
  const source = { backend: distinct('backend'), adapter: distinct('adapter') };
  return {
    ...source,
    ...('rows' in parts[0]! ? mergeSweeps(parts as SweepResult[]) : mergeMaps(parts as MapResult[])),
  };
}
