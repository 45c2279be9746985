// Turns the CSV of a sweep or a history back into the rows of its JSON.
import Papa from 'papaparse';
import { InputError } from '../../core/errors.ts';
import { QUANTILES, wilson } from '../../lab/statistics.ts';
import { snakeCase } from '../../lab/sweep/quantities.ts';
import { eventKey, eventNamesOf } from '../../scene/fates.ts';
import type { Scene } from '../../scene/schema.ts';
import { FATES } from '../../simulation/fates.ts';
import { EXIT_GROUPS, MEASURES } from '../../simulation/statistics.ts';

/** A row's numbers by their headings. An empty cell is left out. */
type Cells = Map<string, number>;

function parseRows(text: string): Cells[] {
  const [headings = [], ...rows] = Papa.parse<string[]>(text, { skipEmptyLines: 'greedy' }).data;
  return rows.map((row, index) => {
    if (row.length !== headings.length)
      throw new InputError(
        `row ${index + 2}: found ${row.length} cells; allowed: the ${headings.length} that have headings`,
      );
    const filled = [...row.entries()].filter(([, cell]) => cell.trim() !== '');
    return new Map(
      filled.map(([column, cell]) => {
        if (Number.isFinite(Number(cell))) return [headings[column]!.trim(), Number(cell)];
        throw new InputError(
          `row ${index + 2}, column ${column + 1}: found ${JSON.stringify(cell.slice(0, 40))}; allowed: a number with a decimal point, as Halftwist wrote it`,
        );
      }),
    );
  });
}

function byKey<Key extends string>(keys: readonly Key[], valueOf: (key: Key) => unknown): object {
  return Object.fromEntries(keys.map((key) => [key, valueOf(key)]));
}

/** A row's exits are those that have the column `EXIT_heading`. */
function byExit(cells: Cells, heading: string, read: (prefix: string) => object): object {
  const exits = EXIT_GROUPS.filter((exit) => cells.has(`${snakeCase(exit)}_${heading}`));
  return byKey(exits, (exit) => read(`${snakeCase(exit)}_`));
}

/** Shares are worked out again from the counts, since a spreadsheet may have rounded them. */
function summaryOf(cells: Cells, prefix: string, scene: Scene): object {
  const at = (heading: string): number | undefined => cells.get(prefix + heading);
  const shareOf = (heading: string): object => wilson(at(heading) ?? NaN, at('count') ?? NaN);
  const events = eventNamesOf(scene);
  return {
    count: at('count'),
    fates: byKey(FATES, at),
    shares: byKey(FATES, shareOf),
    ...byKey(MEASURES, (measure) =>
      at(`${snakeCase(measure)}_median`) === undefined
        ? null
        : byKey(Object.keys(QUANTILES), (key) => at(`${snakeCase(measure)}_${key}`)),
    ),
    stepTooLong: at('step_too_long'),
    roundingLoss: at('rounding_loss'),
    roundingSensitive:
      at('escaped_rounding_sensitive') === undefined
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
    secondValue: cells.get('second_value'),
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
      ...(cells.has('ended') && survivalOf('')),
      ...(Object.keys(exits).length > 0 && { exits }),
      energyError: cells.has('energy_error_median')
        ? byKey(['median', 'p90', 'max'], (key) => cells.get(`energy_error_${key}`))
        : null,
    };
  });
}
