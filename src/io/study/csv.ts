// Turns a study's CSV back into what its JSON has.
import Papa from 'papaparse';
import { InputError } from '../../core/errors.ts';
import { QUANTILES, wilson } from '../../lab/statistics.ts';
import { snakeCase } from '../../lab/sweep/quantities.ts';
import { eventKey, eventNamesOf } from '../../scene/fates.ts';
import type { Scene } from '../../scene/schema.ts';
import { FATES } from '../../simulation/fates.ts';
import { EXIT_GROUPS, MEASURES } from '../../simulation/statistics.ts';
import { MAP_CSV_HEADER } from '../map-file.ts';

/** The columns that a map may have, in the order in which they are written. */
const MAP_HEADINGS = [...MAP_CSV_HEADER.split(','), 'event', 'lyapunov', 'step_too_long', 'rounding_loss'];

/** A row's numbers by their headings. */
interface Cells {
  hasColumn(heading: string): boolean;
  /** Undefined for an empty cell. It throws if the column is missing. */
  optional(heading: string): number | undefined;
  get(heading: string): number;
}

/** A spreadsheet may have changed a heading's case and spaces. */
export function plainHeading(heading: string): string {
  return heading.trim().toLowerCase().replaceAll(/\s+/g, '_');
}

/** Calls `read` with each row's cells and its number. `columnOf` gives −1 for a missing column. */
function mapRows<Row>(
  text: string,
  read: (cells: string[], columnOf: (heading: string) => number, row: number) => Row,
): Row[] {
  const rows: Row[] = [];
  let columns: Map<string, number> | undefined;
  const columnOf = (heading: string): number =>
    columns!.get(heading) ?? columns!.get(plainHeading(heading)) ?? -1;
  Papa.parse<string[]>(text.replaceAll(/\r\n?/g, '\n'), {
    skipEmptyLines: 'greedy',
    step({ data }) {
      if (columns) rows.push(read(data, columnOf, rows.length + 2));
      // Two events' names may differ only in case, so a heading as it stands comes first.
      else
        columns = new Map([
          ...data.map((heading, at) => [plainHeading(heading), at] as const),
          ...data.map((heading, at) => [heading, at] as const),
        ]);
    },
  });
  return rows;
}

function parseRows(text: string): Cells[] {
  return mapRows(text, (cells, columnOf, row): Cells => {
    const refuse = (heading: string, found: string): never => {
      throw new InputError(
        `row ${row}, column ${heading}: found ${found}; allowed: a number with a decimal point, as Halftwist wrote it`,
      );
    };
    function optional(heading: string): number | undefined {
      if (columnOf(heading) < 0) throw new InputError(`found no column ${JSON.stringify(heading)}`);
      const cell = cells[columnOf(heading)]?.trim() ?? refuse(heading, 'the end of the row');
      if (cell === '') return undefined;
      return Number.isFinite(Number(cell))
        ? Number(cell)
        : refuse(heading, JSON.stringify(cell.slice(0, 40)));
    }
    return {
      optional,
      hasColumn: (heading) => columnOf(heading) >= 0,
      get: (heading) => optional(heading) ?? refuse(heading, 'nothing'),
    };
  });
}

function byKey<Key extends string>(keys: readonly Key[], valueOf: (key: Key) => unknown): object {
  return Object.fromEntries(keys.map((key) => [key, valueOf(key)]));
}

/** A row's exits are those that have the column `EXIT_heading`. */
function byExit(cells: Cells, heading: string, read: (prefix: string) => object): object {
  const exits = EXIT_GROUPS.filter((exit) => cells.hasColumn(`${snakeCase(exit)}_${heading}`));
  return byKey(exits, (exit) => read(`${snakeCase(exit)}_`));
}

/** Shares are worked out again from the counts, since a spreadsheet may have rounded them. */
function summaryOf(cells: Cells, prefix: string, scene: Scene): object {
  const at = (heading: string): number => cells.get(prefix + heading);
  // A sweep from the first shards has no accuracy columns.
  const accuracy = (heading: string): number | undefined =>
    cells.hasColumn(prefix + heading) ? cells.optional(prefix + heading) : undefined;
  const shareOf = (heading: string): object => wilson(at(heading), at('count'));
  const events = eventNamesOf(scene);
  return {
    count: at('count'),
    fates: byKey(FATES, at),
    shares: byKey(FATES, shareOf),
    ...byKey(MEASURES, (measure) =>
      cells.optional(`${prefix}${snakeCase(measure)}_median`) === undefined
        ? null
        : byKey(Object.keys(QUANTILES), (key) => at(`${snakeCase(measure)}_${key}`)),
    ),
    stepTooLong: accuracy('step_too_long'),
    roundingLoss: accuracy('rounding_loss'),
    roundingSensitive:
      accuracy('escaped_rounding_sensitive') === undefined
        ? null
        : FATES.filter((fate) => at(`${fate}_rounding_sensitive`)),
    ...(events.length > 0 && {
      events: byKey(events, (name) => ({ count: at(eventKey(name)), ...shareOf(eventKey(name)) })),
    }),
  };
}

export function sweepRowsOfCsv(text: string, scene: Scene): object[] {
  return parseRows(text).map((cells) => ({
    value: cells.get('value'),
    secondValue: cells.hasColumn('second_value') ? cells.get('second_value') : undefined,
    ...summaryOf(cells, '', scene),
    exits: byExit(cells, 'count', (prefix) => summaryOf(cells, prefix, scene)),
  }));
}

export function historyRowsOfCsv(text: string): object[] {
  return parseRows(text).map((cells) => {
    const survivalOf = (prefix: string): object => ({
      ended: cells.get(`${prefix}ended`),
      flying: cells.get(`${prefix}flying_share`),
    });
    const exits = byExit(cells, 'ended', survivalOf);
    return {
      time: cells.get('time'),
      ...(cells.hasColumn('ended') && survivalOf('')),
      ...(Object.keys(exits).length > 0 && { exits }),
      energyError:
        cells.optional('energy_error_median') !== undefined
          ? byKey(['median', 'p90', 'max'], (key) => cells.get(`energy_error_${key}`))
          : null,
    };
  });
}

/** A map's lines as they were written, whatever separators, quotes and further columns it has been given. */
export function mapLinesOfCsv(text: string): string[] {
  let headings: string[] | undefined;
  const lines = mapRows(text, (cells, columnOf, row) => {
    headings ??= MAP_HEADINGS.filter((heading) => columnOf(heading) >= 0);
    const line = headings.map((heading) => cells[columnOf(heading)]?.trim());
    if (line.every((cell) => cell !== undefined && !cell.includes(','))) return line.join();
    throw new InputError(
      `row ${row}: found a decimal comma or too few cells; allowed: the row as Halftwist wrote it`,
    );
  });
  return [headings?.join() ?? '', ...lines];
}
