import Papa from 'papaparse';
import { InputError, messageOf } from '../../core/errors.ts';
import { quoted, type DeclaredUnits } from './columns.ts';
import { NumberParser } from './numbers.ts';
import { ParticleTable } from './particle-table.ts';
import { isComment, trimCells, type TextLayout } from './text-layout.ts';
import { foreignDimensionOf, type SkippedLine } from './text-units.ts';

const SUMMARY_LABEL = /^(?:grand |sub)?(?:totals?|sum|mean|average):?$/i;

/** Makes the table, and puts the header's row in front of any error that names none. */
export function tableOf(headings: readonly string[], units: DeclaredUnits, headerRow: number): ParticleTable {
  try {
    return new ParticleTable(headings, units);
  } catch (error) {
    const message = messageOf(error);
    if (message.startsWith('row')) throw error;
    throw new InputError(`row ${headerRow}${message.startsWith('column') ? ',' : ':'} ${message}`);
  }
}

/**
 * Adds the rows of delimited text to the table, and returns the comments between them. `body` is the text after the
 * leading lines, and `expand` splits the cells that hold several numbers.
 */
export function readRows(
  body: string,
  layout: Pick<TextLayout, 'headings' | 'delimiter' | 'leadingLines'> & { hasUnnamedIndex?: boolean },
  table: ParticleTable,
  expand?: (cells: string[]) => string[],
): SkippedLine[] {
  const { headings, delimiter, leadingLines, hasUnnamedIndex } = layout;
  const numbers = new NumberParser(table, delimiter);
  const { columns, dimensionsWithoutUnit } = table;
  const unreadColumns = [...headings.keys()].filter((column) => !columns.includes(column));
  // A state's bodies and events may have any name, such as "total".
  const labelColumns = unreadColumns.filter((column) => !['body', 'event'].includes(headings[column]!));
  const unitColumns = unreadColumns.filter(
    (column) => dimensionsWithoutUnit.length > 0 && /^units?$/i.test(headings[column]!),
  );
  const skipped: SkippedLine[] = [];
  let row = leadingLines;
  let nextIndex: number | undefined;

  const addRow = (raw: string[], hasUnclosedQuote: boolean): void => {
    const cells = trimCells(expand ? expand(delimiter === ' ' ? raw.filter(Boolean) : raw) : raw, delimiter);
    if (hasUnclosedQuote) table.refuse(row, raw.length - 1, 'a quote that is not closed', 'quotes in pairs');
    if (cells.length === 0) return;
    if (isComment(cells[0]!)) return void skipped.push({ row, text: raw.join(delimiter) });
    const width = Math.max(cells.length, delimiter === ' ' ? 0 : Math.min(raw.length, headings.length));
    if (width !== headings.length) {
      const column = Math.min(width, headings.length);
      table.refuse(
        row,
        column,
        `${width} ${width === 1 ? 'cell' : 'cells'} in the row`,
        `${headings.length}, one for each column`,
      );
    }
    for (const column of labelColumns)
      if (SUMMARY_LABEL.test(cells[column] ?? ''))
        table.refuse(row, column, quoted(cells[column]!), 'only particles, without a row of totals');
    for (const column of unitColumns)
      if (foreignDimensionOf(cells[column] ?? ''))
        table.refuse(
          row,
          column,
          quoted(cells[column]!),
          'units in the headings, as in "x (km)", and not in a column',
        );
    if (hasUnnamedIndex) {
      nextIndex ??= Number(cells[0]);
      if (Number(cells[0]) !== nextIndex++)
        table.refuse(
          row,
          0,
          quoted(cells[0]!),
          'the next row number, since the header has no name for the first column',
        );
    }
    table.add(row, (column) => numbers.read(cells[column] ?? '', row, column));
  };
  Papa.parse<string[]>(delimiter === ' ' ? body.replaceAll('\t', ' ') : body, {
    delimiter,
    newline: '\n',
    step({ data, errors }): void {
      row++;
      addRow(data, errors.length > 0);
    },
  });
  numbers.requireUnambiguous();
  return skipped;
}

export function skippedWarnings(skipped: readonly SkippedLine[]): string[] {
  if (skipped.length === 0) return [];
  const listed = skipped
    .slice(0, 10)
    .map(({ row }) => row)
    .join(', ');
  return [
    `rows skipped as titles or comments: ${listed}${skipped.length > 10 ? ` and ${skipped.length - 10} more` : ''}`,
  ];
}
