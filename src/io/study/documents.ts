// Reads a study from a result's JSON, or from a provenance and any CSV that goes with it.
import * as z from 'zod';
import { InputError } from '../../core/errors.ts';
import { planMap, valueAlong } from '../../lab/map/plan.ts';
import type { Axis } from '../../lab/ranges.ts';
import { sectionFormulasOf } from '../../lab/section/section.ts';
import { planSweep } from '../../lab/sweep/sweep.ts';
import { particleCount } from '../../scene/bodies/index.ts';
import { firstDifference } from '../../scene/difference.ts';
import { childOf } from '../../scene/json-schema.ts';
import { parseScene } from '../../scene/parse.ts';
import type { Scene } from '../../scene/schema.ts';
import { HISTORY_FORMAT } from '../history-file.ts';
import { gridOfCsv, MAP_FORMAT, readMap, type MapResult } from '../map-file.ts';
import { PROVENANCE_FORMAT } from '../provenance.ts';
import { parseResult, RESULT_VERSION, resultHeaderFields } from '../result-header.ts';
import { readSweep, SWEEP_FORMAT, type SweepResult } from '../sweep-file.ts';
import { historyRowsOfCsv, mapLinesOfCsv, sweepRowsOfCsv } from './csv.ts';
import { historySchema, solutionSchema, sweepTrustSchema, trustSchema, type Result } from './results.ts';
import { SETTINGS_SCHEMAS, targetSchema, type Study, type StudyKind } from './study.ts';
import { readSummaryRows } from './sweep-rows.ts';

/** The result is absent if the files do not hold its numbers. */
export type OpenedStudy<Kind extends StudyKind = StudyKind> = {
  [Each in Kind]: Study<Each> & { kind: Each; result?: Result<Each> | undefined };
}[Kind];

/** The provenance of a state or a picture gives only a scene. */
export type Opened = OpenedStudy | { kind: 'scene'; scene: Scene };

const KINDS_BY_FORMAT = new Map<unknown, StudyKind>([
  [SWEEP_FORMAT, 'sweep'],
  [MAP_FORMAT, 'map'],
  [HISTORY_FORMAT, 'history'],
]);
const headerSchema = z.object(resultHeaderFields);
const sweepSchema = SETTINGS_SCHEMAS.sweep.pick({ path: true, values: true, second: true }).extend({
  target: targetSchema.optional(),
  solution: solutionSchema.optional(),
  trust: sweepTrustSchema.optional(),
});
const mapSchema = SETTINGS_SCHEMAS.map.pick({ x: true, y: true, size: true, colouring: true });
const mappedFromSchema = z.object({ scene: z.unknown(), x: z.string(), y: z.string() });
const sectionSchema = z.object({
  section: z.string(),
  time: z.number().positive().optional(),
  steps: z.int().min(0).optional(),
});

/** `trust --json` and `compare --json` print reports without a `format` or a scene. */
function refuseReport(document: unknown): never {
  const rows = childOf(document, 'rows');
  const settings = Array.isArray(rows) ? rows.slice(0, 4).map((row) => childOf(row, 'settings')) : [];
  const advice =
    typeof settings[0] === 'string'
      ? `and type its settings in the laboratory's Compare tab: ${settings.join(' | ').slice(0, 400)}`
      : childOf(document, 'rechecks')
        ? 'and press "Can I trust it?" in the laboratory'
        : 'instead';
  throw new InputError(`found a printed report, which does not hold its scene. Open that scene, ${advice}`);
}

export function kindOf(document: unknown): Opened['kind'] {
  const [format, version] = [childOf(document, 'format'), childOf(document, 'version')];
  if (!KINDS_BY_FORMAT.has(format) && format !== PROVENANCE_FORMAT) refuseReport(document);
  if (version !== RESULT_VERSION)
    throw new InputError(
      `found version ${JSON.stringify(version)}, damaged or from a newer Halftwist; allowed: ${RESULT_VERSION}`,
    );
  const has = (key: string): boolean => childOf(document, key) !== undefined;
  if (format !== PROVENANCE_FORMAT) return KINDS_BY_FORMAT.get(format)!;
  if (has('values')) return 'sweep';
  if (has('size')) return 'map';
  if (has('section')) return 'section';
  return has('steps') ? 'scene' : 'history';
}

export function openedSweep({ plan, rows, backend, adapter }: SweepResult): OpenedStudy<'sweep'> {
  const { scene, ...axes } = plan;
  const settings = { ...axes, launches: particleCount(scene.bodies) };
  return { kind: 'sweep', scene, settings, result: { backend, adapter, rows } };
}

export function openedMap({ plan, outcomes, backend, adapter }: MapResult): OpenedStudy<'map'> {
  const { scene, ...axes } = plan;
  const settings = { ...axes, ...(outcomes.lyapunov && { lyapunov: true, colouring: 'lyapunov' }) };
  return { kind: 'map', scene, settings, result: { backend, adapter, outcomes } };
}

function sweepOf(document: object, scene: Scene, csv: string | undefined): OpenedStudy<'sweep'> {
  const { backend, adapter } = parseResult(headerSchema, document);
  const {
    path,
    values,
    second,
    solution,
    trust,
    target = solution && targetSchema.parse(solution),
  } = parseResult(sweepSchema, document);
  const stored = csv === undefined ? childOf(document, 'rows') : sweepRowsOfCsv(csv, scene);
  if (childOf(childOf(stored, 0), 'tally')) return openedSweep(readSweep(document));
  const plan = planSweep(scene, path, values, false, second);
  const rows = stored === undefined ? [] : readSummaryRows(plan, stored);
  const { settings, result } = openedSweep({ plan, rows, backend, adapter });
  // A CSV has the bisected rows but no solution, and solving again would run every value.
  const isSolved = target && (solution || rows.length === 0);
  return {
    kind: 'sweep',
    scene,
    settings: { ...settings, ...(isSolved && { target }) },
    result: rows.length > 0 ? { ...result!, solution, trust } : undefined,
  };
}

/** A map's own scene has one particle. A file from the page also has the scene that it was taken from. */
function withWholeScene(map: OpenedStudy<'map'>, document: object): OpenedStudy<'map'> {
  try {
    const whole = mappedFromSchema.parse(childOf(document, 'mappedFrom'));
    const { x, y, size } = map.settings;
    const [scene, axes] = [
      parseScene(whole.scene),
      { x: { ...x, path: whole.x }, y: { ...y, path: whole.y } },
    ];
    const isSame =
      firstDifference(planMap(scene, axes.x, axes.y, size).scene, map.scene, ['view', 'records']) ===
      undefined;
    return isSame ? { ...map, scene, settings: { ...map.settings, ...axes } } : map;
  } catch {
    return map;
  }
}

function mapOf(document: object, scene: Scene, csv: string | undefined): OpenedStudy<'map'> {
  const { x, y, size, colouring } = parseResult(mapSchema, document);
  let complete = document;
  if (csv !== undefined) {
    const lines = mapLinesOfCsv(csv);
    complete = { ...document, stepTooLong: 0, grid: gridOfCsv(lines, document) };
    const corner = lines.at(-1)!.split(',').slice(2, 4).map(Number);
    // A spreadsheet may have rounded the coordinates, but by far less than a pixel.
    const isAtCorner = (axis: Axis, index: number): boolean =>
      Math.abs(corner[index]! - valueAlong(axis, size, size - 1)) <=
      Math.abs(axis.to - axis.from) / (100 * size);
    if (![x, y].every(isAtCorner))
      throw new InputError(
        'found a table that is cut short or of another map; allowed: the two files that were saved together',
      );
  }
  const lyapunov = scene.records?.includes('lyapunov');
  const map: OpenedStudy<'map'> =
    'grid' in complete
      ? openedMap(readMap(complete))
      : {
          kind: 'map',
          scene,
          settings: { x, y, size, ...(lyapunov && { lyapunov, colouring: 'lyapunov' }) },
        };
  if (colouring) map.settings.colouring = colouring;
  const { trust: rechecks, doubts } = document as { trust?: unknown; doubts?: unknown };
  if (map.result && rechecks) map.result.trust = parseResult(trustSchema, { rechecks, doubts });
  return withWholeScene(map, document);
}

function historyOf(document: object, scene: Scene, csv: string | undefined): OpenedStudy<'history'> {
  const { backend, adapter } = parseResult(headerSchema, document);
  const stored = csv === undefined ? document : { rows: historyRowsOfCsv(csv) };
  const found = 'rows' in stored ? parseResult(historySchema, stored) : undefined;
  if (found && found.rows.at(-1)!.time !== scene.duration)
    throw new InputError(
      "found rows that do not end at the scene's duration, so they are damaged or of another history",
    );
  const settings = { launches: particleCount(scene.bodies) };
  return { kind: 'history', scene, settings, result: found && { backend, adapter, ...found } };
}

function sectionOf(document: object, scene: Scene): OpenedStudy<'section'> {
  // The page gives the time, and the command line the steps.
  const {
    section,
    steps,
    time = steps ? steps * scene.dt : scene.duration,
  } = parseResult(sectionSchema, document);
  const [, across, up] = sectionFormulasOf(scene);
  const settings = { launches: particleCount(scene.bodies), seconds: Number(time.toPrecision(12)) };
  return { kind: 'section', scene, settings: { formulas: [section, across, up], ...settings } };
}

/** `csv` is the text of the table whose provenance the document is. */
export function readDocument(document: unknown, csv?: string): Opened {
  const kind = kindOf(document);
  const scene = parseScene(childOf(document, 'scene'));
  if (kind === 'scene') return { kind, scene };
  return { sweep: sweepOf, map: mapOf, history: historyOf, section: sectionOf }[kind](
    document as object,
    scene,
    csv,
  );
}
