import type { History } from '../lab/history.ts';
import { resultHeader, type ResultSource } from './result-header.ts';

export const HISTORY_FORMAT = 'halftwist-history';

export function historyDocument(source: ResultSource, history: History): object {
  return { ...resultHeader(HISTORY_FORMAT, source), ...history };
}

export function historyCsv({ rows }: History): string {
  const table = rows.map(({ time, ended, flying, exits = {}, energyError }): [string, number | ''][] => [
    ['time', time],
    ...Object.entries({ ...(ended !== undefined && { '': { ended, flying: flying! } }), ...exits }).flatMap(
      ([exit, survival]): [string, number][] => {
        const prefix = exit && `${exit.replace('-', '_')}_`;
        return [
          [`${prefix}ended`, survival.ended],
          [`${prefix}flying_share`, survival.flying],
        ];
      },
    ),
    ...(['median', 'p90', 'max'] as const).map((key): [string, number | ''] => [
      `energy_error_${key}`,
      energyError?.[key] ?? '',
    ]),
  ]);
  return [table[0]!.map(([heading]) => heading), ...table.map((cells) => cells.map(([, value]) => value))]
    .map((line) => `${line.join()}\n`)
    .join('');
}
