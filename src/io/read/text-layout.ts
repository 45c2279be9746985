import Papa from 'papaparse';
import { InputError } from '../../core/errors.ts';
import { NUMBER } from './numbers.ts';
import { impliedHeadings, parseHeading, namedHeadings, quoted } from './particle-table.ts';

/** In the order of trial. A space stands for any run of spaces and tabs. */
const DELIMITERS = ['\t', ';', '|', ',', ' '];
/** The header is sought within this many lines. */
export const MAX_LEADING_LINES = 1000;

export interface TextLayout {
  headings: string[];
  delimiter: string;
  /** Lines before the rows. The last of them is the header, if there is one. */
  leadingLines: number;
  /** Lines above the header that hold something. */
  titleLines: number[];
  /** The header leaves out a first column that numbers the rows, as pandas and R do. */
  hasUnnamedIndex: boolean;
  /** For a warning, if the first row could be meant otherwise. */
  warning?: string;
}

/** Trimmed, and without the empty ones at the end. */
export function trimCells(cells: string[], delimiter: string): string[] {
  const tidy = (delimiter === ' ' ? cells.filter(Boolean) : cells).map((cell) => {
    const text = cell.trim();
    // A space before a quote hides it from the parser.
    return text.length > 1 && text[0] === '"' && text.endsWith('"') ? text.slice(1, -1).trim() : text;
  });
  while (tidy.at(-1) === '') tidy.pop();
  return tidy;
}

function split(line: string, delimiter: string): string[] {
  const text = delimiter === ' ' ? line.replaceAll('\t', ' ') : line;
  return trimCells(Papa.parse<string[]>(text, { delimiter, newline: '\n' }).data[0] ?? [], delimiter);
}

/** It needs the space, since a spreadsheet's errors, such as #N/A, start the same way. */
export function isComment(text: string): boolean {
  return /^\s*#(?:#*\s|$)/.test(text);
}

const isBlank = (line: string): boolean => /^[\s,;|"]*$/.test(line);
const holdsRow = (line: string): boolean => !isBlank(line) && !isComment(line);
const countNumbers = (cells: string[]): number => cells.filter((cell) => NUMBER.test(cell)).length;
const countNames = (cells: string[]): number =>
  cells.filter((cell) => parseHeading(cell).quantity >= 0).length;

/** The way to split a line that scores best. */
function bestSplit(line: string, score: (cells: string[]) => number): { cells: string[]; delimiter: string } {
  return DELIMITERS.map((delimiter) => ({ delimiter, cells: split(line, delimiter) })).reduce((best, other) =>
    score(other.cells) > score(best.cells) ? other : best,
  );
}

function splitAsRow(line: string): ReturnType<typeof bestSplit> {
  // "1,5 2,5 3,5" has more numbers between its spaces than between its commas.
  return bestSplit(line, (cells) =>
    cells.length < 2 ? -1 : countNumbers(cells) / cells.length + countNumbers(cells) / 1e3,
  );
}

function splitAsHeader(line: string): ReturnType<typeof bestSplit> {
  const names = line.replace(/^(\s*"?)[#%]+ *(?:columns: *)?/i, '$1');
  const best = bestSplit(names, countNames);
  // A unit belongs to the name before it.
  return best.delimiter === ' ' ? { ...best, cells: split(names.replaceAll(/\s(?=[([])/g, ''), ' ') } : best;
}

function withHeader(lines: readonly string[], at: number): Omit<TextLayout, 'titleLines'> {
  const { cells: headings, delimiter: own } = splitAsHeader(lines[at]!);
  const row = lines.slice(at + 1).find(holdsRow) ?? '';
  // numpy writes a header as it is given, whatever divides the rows.
  const delimiter =
    countNumbers(split(row, own)) >= 3 || countNumbers(splitAsRow(row).cells) < 3
      ? own
      : splitAsRow(row).delimiter;
  const cells = split(row, delimiter);
  const numbered = /\s/.test(delimiter) && cells.length === headings.length + 1 && /^[01]$/.test(cells[0]!);
  return {
    headings: numbered ? ['', ...headings] : headings,
    delimiter,
    leadingLines: at + 1,
    hasUnnamedIndex: numbered,
  };
}

function withoutHeader(lines: readonly string[], at: number): Omit<TextLayout, 'titleLines'> {
  const { cells, delimiter } = splitAsRow(lines[at]!);
  const above = lines.slice(0, at).findLastIndex((line) => !isBlank(line));
  if (above >= 0) {
    const words = split(lines[above]!.replace(/^\s*#+ */, ''), delimiter);
    // Between spaces, a comment of three words is more likely prose than a header.
    const mayNameThem =
      words.length === cells.length && !(delimiter === ' ' && lines[above]!.trim().startsWith('#'));
    // It is refused later, for the names that it lacks.
    if (mayNameThem || countNames(words) >= 2)
      return { headings: words, delimiter, leadingLines: above + 1, hasUnnamedIndex: false };
  }
  const named = namedHeadings(cells);
  // Over pandas' index the first cell is empty, so this is no particle.
  if (named !== cells && cells[0] === '')
    return { headings: [...named], delimiter, leadingLines: at + 1, hasUnnamedIndex: false };
  const doubt =
    named === cells
      ? undefined
      : `row ${at + 1}: found ${quoted(lines[at]!)}, which may be a particle or pandas' column numbers`;
  const next = split(lines.slice(at + 1).find(holdsRow) ?? '', delimiter);
  if (doubt && next.length > 0 && next.every((cell) => /[.,e]/.test(cell)))
    throw new InputError(`${doubt}; allowed: a header of x, y, z`);
  try {
    const layout = {
      headings: impliedHeadings(cells.length),
      delimiter,
      leadingLines: at,
      hasUnnamedIndex: false,
    };
    return { ...layout, warning: doubt && `${doubt}, and read it as a particle` };
  } catch (error) {
    throw new InputError(`row ${at + 1}: ${(error as Error).message}`);
  }
}

function isMostlyNumbers(line: string): boolean {
  const { cells } = splitAsRow(line);
  return holdsRow(line) && 2 * countNumbers(cells) > Math.max(cells.length, 2);
}

function isAllNumbers(line: string): boolean {
  const { cells } = splitAsRow(line);
  return cells.length >= 3 && cells.every((cell) => cell === '' || NUMBER.test(cell));
}

/** The index of the line that best names the columns, or −1. */
function findHeader(lines: readonly string[]): number {
  // A title may mention x, y and z too, but among other words.
  const scores = lines.map((line) => {
    const { cells } = splitAsHeader(line);
    return countNames(cells) + 1 / (2 + cells.length);
  });
  return Math.max(...scores) >= 3 ? scores.indexOf(Math.max(...scores)) : -1;
}

/** Finds the header, if any, and the delimiter, from the first lines of a file. */
export function detectLayout(lines: readonly string[]): TextLayout {
  const found = lines.findIndex(isMostlyNumbers);
  const firstRow = found < 0 ? lines.length : found;
  const above = findHeader(lines.slice(0, firstRow));
  // A title such as "Run 3 2024" looks like a row, until a header follows it.
  const best = above < 0 ? findHeader(lines.slice(0, Math.max(0, lines.findIndex(isAllNumbers)))) : above;
  const header = best < 0 && found < 0 ? lines.findIndex((line) => !isBlank(line)) : best;
  if (header < 0 && found < 0) throw new InputError('found an empty file; allowed: a table with x, y and z');
  const layout = header < 0 ? withoutHeader(lines, firstRow) : withHeader(lines, header);
  const titles = lines
    .slice(0, header < 0 ? Math.min(layout.leadingLines, firstRow) : header)
    .flatMap((line, at) => (isBlank(line) ? [] : [at + 1]));
  return { ...layout, titleLines: titles };
}
