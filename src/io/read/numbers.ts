import { shown, type ParticleTable } from './particle-table.ts';

/** With either decimal mark, a typographer's minus, or Fortran's exponent. */
export const NUMBER = /^[-+−]?(?:\d+(?:\.\d*|,\d+)?|[.,]\d+)(?:[eEdD][-+−]?\d+)?$/;
const MAYBE_THOUSANDS = /^[-+−]?[1-9]\d{0,2}[.,]\d{3}$/;
const MARKS = { '.': 'point', ',': 'comma' };

/** Reads the numbers of one file, which must agree on their decimal mark. */
export class Numbers {
  private readonly table: ParticleTable;
  /** The mark that goes with the file's delimiter, and so needs no proof. */
  private readonly usualMark: keyof typeof MARKS;
  private first?: { mark: keyof typeof MARKS; text: string; row: number; column: number };
  private proven = false;

  constructor(table: ParticleTable, delimiter: string) {
    this.table = table;
    this.usualMark = delimiter === ';' ? ',' : '.';
  }

  read(text: string, row: number, column: number): number {
    if (!NUMBER.test(text)) {
      const allowed = /^[-+−]?\d[\d\s.,'’]+$/.test(text)
        ? 'a number without thousands separators'
        : 'a number';
      this.table.refuse(row, column, text === '' ? 'nothing' : shown(text), allowed);
    }
    const mark = text.includes('.') ? '.' : text.includes(',') ? ',' : undefined;
    if (mark) {
      const first = (this.first ??= { mark, text, row, column });
      if (mark !== first.mark) {
        const allowed = `a decimal ${MARKS[first.mark]}, as in ${first.text} in row ${first.row}, and no thousands separators`;
        this.table.refuse(row, column, shown(text), allowed);
      }
      this.proven ||= mark === this.usualMark || !MAYBE_THOUSANDS.test(text);
    }
    const value = Number(mark === ',' ? text.replace(',', '.') : text);
    return Number.isNaN(value)
      ? Number(text.replace(',', '.').replaceAll('−', '-').replace(/d/i, 'e'))
      : value;
  }

  /** Once all are read. */
  requireUnambiguous(): void {
    if (!this.first || this.proven) return;
    const { mark, text, row, column } = this.first;
    this.table.refuse(
      row,
      column,
      `${shown(text)}, whose ${MARKS[mark]} may mark decimals or thousands`,
      `${text.replace(mark, this.usualMark)} or ${text.replace(mark, '')}`,
    );
  }
}
