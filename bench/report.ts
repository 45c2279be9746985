import { table } from '../src/cli/support/output.ts';
import type { Figure, Row } from './measure.ts';

const SCALES = [
  [1e12, 'trillion '],
  [1e9, 'billion '],
  [1e6, 'million '],
  [1, ''],
] as const;

function cellsOf({ label, unit, median, least, most, rounds, target }: Figure): string[] {
  const amount = (...values: number[]): [string[], string] => {
    const [scale, word] = SCALES.find(([size]) => values[0] >= size) ?? SCALES[3];
    const shown = values.map((value) => Number((value / scale).toPrecision(3)).toString());
    return [shown, `${shown[0]}${/^[×%]/.test(unit) ? '' : ' '}${word}${unit}`];
  };
  const [[, from, to], value] = amount(median, least, most);
  const bound =
    target &&
    ('atLeast' in target ? `at least ${amount(target.atLeast)[1]}` : `at most ${amount(target.atMost)[1]}`);
  return [
    `  ${label}`,
    value,
    rounds > 1 ? `(${from} to ${to} in ${rounds})` : '',
    target ? `${target.reached ? 'reached' : 'SHORT'}: ${bound}` : '',
  ];
}

export function describeRow({ workload, figures, checked, hash, notes = [] }: Row): string {
  const remarks = [checked && `checked: ${checked}`, hash && `state: ${hash}`, ...notes].filter(Boolean);
  const lines = [workload, table(figures.map(cellsOf)), ...remarks.map((remark) => `  ${remark}`)];
  return `\n${lines.filter(Boolean).join('\n')}`;
}

export function describeTargets(rows: Row[]): string {
  const targets = rows.flatMap(({ figures }) => figures.flatMap(({ target }) => target ?? []));
  return `${targets.filter(({ reached }) => reached).length} of ${targets.length} targets reached`;
}
