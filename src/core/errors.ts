import { closest, distance } from 'fastest-levenshtein';

/** The user's input is at fault, and the message says how. */
export class InputError extends Error {
  override name = 'InputError';
}

/** No known name is longer than this, and comparing long words is slow. */
const LONGEST_WORD = 200;

/** ` Did you mean "x"?` for the nearest known word, or nothing if none is near. */
export function suggestion(word: string, known: readonly string[]): string {
  if (known.length === 0 || word.length > LONGEST_WORD) return '';
  const lowered = known.map((candidate) => candidate.toLowerCase());
  const typed = word.toLowerCase();
  const nearest = closest(typed, lowered);
  const near = distance(typed, nearest) <= Math.max(2, Math.max(typed.length, nearest.length) / 2);
  const match = near ? nearest : lowered.find((name) => name.includes(typed) || typed.includes(name));
  return match === undefined ? '' : ` Did you mean "${known[lowered.indexOf(match)]}"?`;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
