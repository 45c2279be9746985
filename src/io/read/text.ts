import Papa from 'papaparse';
import { InputError } from '../../scene/errors.ts';
import { encodingOf } from '../scene-file.ts';
import { Numbers } from './numbers.ts';
import { MAX_ROWS, ParticleTable, requireRows, shown, type Particles } from './particle-table.ts';
import { isComment, layoutOf, LEADING_LINES, tidied, type Layout } from './text-layout.ts';

const SUMMARY = /^(?:grand |sub)?(?:totals?|sum|mean|average):?$/i;

async function textOf(file: Blob): Promise<string> {
  const bytes = new Uint8Array(await file.arrayBuffer());
  // Numbers are ASCII, so a title in some older encoding does no harm.
  const text = new TextDecoder(encodingOf(bytes)).decode(bytes);
  if (text.includes('\0'))
    throw new InputError(
      'found bytes that are not text; allowed: a table in UTF-8, or in UTF-16 with a byte-order mark',
    );
  return text.includes('\r') ? text.replaceAll(/\r\r?\n|\r/g, '\n') : text;
}

/** Counting lines is far quicker than reading them. */
function refuseFarTooMany(text: string): void {
  const withDigits = /\d.*/g;
  let lines = 0;
  while (withDigits.test(text)) lines++;
  if (lines > MAX_ROWS + LEADING_LINES) requireRows(lines);
}

function tableOf({ headings, leading }: Layout): ParticleTable {
  try {
    return new ParticleTable(headings);
  } catch (error) {
    const { message } = error as Error;
    throw new InputError(`row ${leading}${message.startsWith('column') ? ',' : ':'} ${message}`);
  }
}

/** CSV, TSV and columns between spaces. Rows are counted as a spreadsheet would show them. */
export async function readText(file: Blob): Promise<Particles> {
  const text = await textOf(file);
  refuseFarTooMany(text);
  const lines = text.split('\n', LEADING_LINES);
  const layout = layoutOf(lines);
  const { headings, delimiter, leading, numbered, titles: skipped } = layout;
  const table = tableOf(layout);
  const numbers = new Numbers(table, delimiter);
  const labels = [...headings.keys()].filter((column) => !table.columns.includes(column));
  let row = leading;
  let nextNumber: number | undefined;

  const addRow = (raw: string[], broken: boolean): void => {
    const cells = tidied(raw, delimiter);
    if (broken) table.refuse(row, raw.length - 1, 'a quote that is not closed', 'quotes in pairs');
    if (cells.length === 0) return;
    if (isComment(cells[0]!)) return void skipped.push(row);
    const width = Math.max(cells.length, delimiter === ' ' ? 0 : Math.min(raw.length, headings.length));
    if (width !== headings.length) {
      const column = Math.min(width, headings.length);
      table.refuse(row, column, `${width} cells in the row`, `${headings.length}, one for each column`);
    }
    for (const column of labels)
      if (SUMMARY.test(cells[column] ?? ''))
        table.refuse(row, column, shown(cells[column]!), 'particles alone');
    if (numbered) {
      nextNumber ??= Number(cells[0]);
      if (Number(cells[0]) !== nextNumber++)
        table.refuse(row, 0, shown(cells[0]!), "the row's number, as the header names one column too few");
    }
    table.add(row, (column) => numbers.read(cells[column] ?? '', row, column));
  };
  const body = text.slice(lines.slice(0, leading).reduce((sum, line) => sum + line.length + 1, 0));
  Papa.parse<string[]>(delimiter === ' ' ? body.replaceAll('\t', ' ') : body, {
    delimiter,
    newline: '\n',
    step({ data, errors }): void {
      row++;
      addRow(data, errors.length > 0);
    },
  });
  numbers.requireUnambiguous();
  const listed = `${skipped.slice(0, 10).join(', ')}${skipped.length > 10 ? ` and ${skipped.length - 10} more` : ''}`;
  return table.finish(skipped.length > 0 ? [`rows skipped as titles or comments: ${listed}`] : []);
}
