import { firstDifference } from '../scene/difference.ts';
import { childOf, type Path } from '../scene/json-schema.ts';

/** A longer list changes as a whole. */
const MAX_COMPARED_ENTRIES = 64;

/** A value that differs between two documents. It is undefined where one of them lacks it. */
export interface Change {
  path: Path;
  before: unknown;
  after: unknown;
}

function isComparedByEntry(before: unknown, after: unknown): boolean {
  if (Array.isArray(before) && Array.isArray(after))
    return before.length === after.length && before.length <= MAX_COMPARED_ENTRIES;
  return [before, after].every((each) => each instanceof Object && !Array.isArray(each));
}

/** Every place where two documents differ. */
export function changesBetween(before: unknown, after: unknown, path: Path = []): Change[] {
  if (!isComparedByEntry(before, after))
    return firstDifference(before, after, []) === undefined ? [] : [{ path, before, after }];
  const keys = Array.isArray(before)
    ? [...before.keys()]
    : Object.keys({ ...(before as object), ...(after as object) });
  return keys.flatMap((key) => changesBetween(childOf(before, key), childOf(after, key), [...path, key]));
}
