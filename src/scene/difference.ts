import { childOf } from './json-schema.ts';

/** The path of the first place where two documents differ, apart from the `ignored` paths. */
export function firstDifference(
  one: unknown,
  other: unknown,
  ignored: readonly string[],
  path = '',
): string | undefined {
  if (one === other || ignored.includes(path)) return undefined;
  if (typeof one !== 'object' || typeof other !== 'object' || !one || !other) return path;
  for (const key of new Set([...Object.keys(one), ...Object.keys(other)])) {
    const difference = firstDifference(
      childOf(one, key),
      childOf(other, key),
      ignored,
      path ? `${path}.${key}` : key,
    );
    if (difference !== undefined) return difference;
  }
  return undefined;
}
