import { byId } from './dom.ts';
import { parseTypedNumber } from './typed-number.ts';
import '../styles/forms.css';

export function input(id: string): HTMLInputElement {
  return byId<HTMLInputElement>(id);
}

export function readNumber(id: string): number {
  const { value, ariaLabel, labels, inputMode } = input(id);
  const label = ariaLabel ?? labels?.[0]?.textContent.trim() ?? id;
  return parseTypedNumber(value.replace(/%\s*$/, ''), label, inputMode === 'numeric');
}

/** Sets a status line's text, and styles it as an error or not. */
export function setStatus(id: string, message: string, isProblem = false): void {
  Object.assign(byId(id), { textContent: message, className: isProblem ? 'status problem' : 'status' });
}
