import { parseNumber } from '../../scene/edit.ts';
import { InputError } from '../../core/errors.ts';
import { byId } from './dom.ts';
import '../styles/forms.css';

export function input(id: string): HTMLInputElement {
  return byId<HTMLInputElement>(id);
}

export function numberIn(id: string): number {
  const { value, ariaLabel, labels } = input(id);
  const number = parseNumber(
    /^\d{1,3}(,\d{3})+$/.test(value) ? value.replaceAll(',', '') : value.replace(/%\s*$/, ''),
  );
  if (Number.isFinite(number)) return number;
  throw new InputError(
    `${ariaLabel ?? labels?.[0]?.textContent.trim()}: found "${value}"; allowed: a number`,
  );
}

/** Fills a status line. */
export function say(id: string, words: string, isProblem = false): void {
  Object.assign(byId(id), { textContent: words, className: isProblem ? 'status problem' : 'status' });
}
