import { InputError } from '../../core/errors.ts';
import { parseNumber } from '../../scene/edit.ts';

/** Digits in groups of three, such as 1,200,000 or 1.234,5. The decimal mark differs from the group's. */
const GROUPED = /^([-+]?[1-9]\d{0,2}([,.'’\s])\d{3}(?:\2\d{3})*)(?:(?!\2)[.,](\d*))?$/;

function withDecimalPoint(text: string, isWhole: boolean, label: string): string {
  const [, whole, mark, fraction] = GROUPED.exec(text) ?? [];
  if (whole === undefined) return text.replace(',', '.');
  const plain = `${whole.replaceAll(mark!, '')}${fraction ? `.${fraction}` : ''}`;
  // One comma or point before three digits may be either mark. A whole number has no decimals, so there it groups.
  if (isWhole || !/^[-+]?\d+[,.]\d+$/.test(text)) return plain;
  if (mark === '.') return text;
  const decimal = Number(text.replace(',', '.'));
  throw new InputError(
    `${label}: found "${text}", which may mean ${decimal} or ${plain}; allowed: either of those`,
  );
}

/** Reads a number or a fraction as people type it: with a decimal point or comma, and with or without groups. */
export function parseTypedNumber(typed: string, label: string, isWhole = false): number {
  const parts = typed.replaceAll('−', '-').split('/');
  const number = parseNumber(parts.map((part) => withDecimalPoint(part.trim(), isWhole, label)).join('/'));
  if (Number.isFinite(number)) return number;
  throw new InputError(`${label}: found "${typed}"; allowed: a ${isWhole ? 'whole ' : ''}number`);
}
