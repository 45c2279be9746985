import { parseNumber } from '../../scene/edit.ts';
import { InputError } from '../../core/errors.ts';
import { byId } from './dom.ts';
import '../styles/forms.css';

export function input(id: string): HTMLInputElement {
  return byId<HTMLInputElement>(id);
}

export function readNumber(id: string): number {
  const { value, ariaLabel, labels } = input(id);
  const number = parseNumber(
    /^\d{1,3}(,\d{3})+$/.test(value) ? value.replaceAll(',', '') : value.replace(/%\s*$/, ''),
  );
  if (Number.isFinite(number)) return number;
  throw new InputError(
    `${ariaLabel ?? labels?.[0]?.textContent.trim()}: found "${value}"; allowed: a number`,
  );
}

/** Sets a status line's text, and styles it as an error or not. */
export function setStatus(id: string, message: string, isProblem = false): void {
  Object.assign(byId(id), { textContent: message, className: isProblem ? 'status problem' : 'status' });
}
