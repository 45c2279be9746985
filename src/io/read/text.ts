import Papa from 'papaparse';
import { InputError } from '../../core/errors.ts';
import { LIMITS } from '../../scene/limits.ts';
import { decodeText } from '../text-encoding.ts';
import { NumberParser } from './numbers.ts';
import { ParticleTable, quoted, type ImportedParticles } from './particle-table.ts';
import { isComment, detectLayout, MAX_LEADING_LINES, trimCells, type TextLayout } from './text-layout.ts';

/** Some programs leave an empty line after each row. */
const MAX_LINES = 2 * (LIMITS.tableRows + MAX_LEADING_LINES);
const SUMMARY_LABEL = /^(?:grand |sub)?(?:totals?|sum|mean|average):?$/i;

async function textOf(file: Blob): Promise<string> {
  // Numbers are ASCII, so replacement characters in a title from a legacy encoding do no harm.
  const text = decodeText(new Uint8Array(await file.arrayBuffer()));
  if (text.includes('\0'))
    throw new InputError(
      'found bytes that are not text; allowed: a table in UTF-8, or in UTF-16 with a byte-order mark',
    );
  return text.includes('\r') ? text.replaceAll(/\r\r?\n|\r/g, '\n') : text;
}

/** Checks the number and length of the lines before parsing, which is far slower. */
function requireWithinLimits(text: string): void {
  let [lines, nonEmptyLines] = [0, 0];
  for (let start = 0, end = 0; end >= 0; start = end + 1) {
    end = text.indexOf('\n', start);
    const length = (end < 0 ? text.length : end) - start;
    if (length > 0) nonEmptyLines++;
    if (++lines > MAX_LINES) break;
    if (length > LIMITS.tableRowCharacters)
      throw new InputError(
        `row ${lines}: found ${length} characters; allowed: at most ${LIMITS.tableRowCharacters}, with a row for each particle`,
      );
  }
  const limit = LIMITS.tableRows.toLocaleString('en');
  if (lines > MAX_LINES || nonEmptyLines > LIMITS.tableRows + MAX_LEADING_LINES)
    throw new InputError(`found too many rows; allowed: at most ${limit}`);
}

function tableOf({ headings, leadingLines }: TextLayout): ParticleTable {
  try {
    return new ParticleTable(headings);
  } catch (error) {
    const { message } = error as Error;
    throw new InputError(`row ${leadingLines}${message.startsWith('column') ? ',' : ':'} ${message}`);
  }
}

/** Reads CSV, TSV and space-separated columns. Errors number the rows as a spreadsheet would. */
export async function readText(file: Blob): Promise<ImportedParticles> {
  const text = await textOf(file);
  requireWithinLimits(text);
  const lines = text.split('\n', MAX_LEADING_LINES);
  const layout = detectLayout(lines);
  const { headings, delimiter, leadingLines, hasUnnamedIndex, titleLines: skipped } = layout;
  const table = tableOf(layout);
  const numbers = new NumberParser(table, delimiter);
  const unreadColumns = [...headings.keys()].filter((column) => !table.columns.includes(column));
  let row = leadingLines;
  let nextIndex: number | undefined;

  const addRow = (raw: string[], hasUnclosedQuote: boolean): void => {
    const cells = trimCells(raw, delimiter);
    if (hasUnclosedQuote) table.refuse(row, raw.length - 1, 'a quote that is not closed', 'quotes in pairs');
    if (cells.length === 0) return;
    if (isComment(cells[0]!)) return void skipped.push(row);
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
    for (const column of unreadColumns)
      if (SUMMARY_LABEL.test(cells[column] ?? ''))
        table.refuse(row, column, quoted(cells[column]!), 'only particles, without a row of totals');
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
  const body = text.slice(lines.slice(0, leadingLines).reduce((sum, line) => sum + line.length + 1, 0));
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
  const warnings = skipped.length > 0 ? [`rows skipped as titles or comments: ${listed}`] : [];
  return table.finish([...warnings, ...(layout.warning ? [layout.warning] : [])]);
}
