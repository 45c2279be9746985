import * as z from 'zod';

/** A longer list is shared and not copied, so that editing its scene stays quick. */
const LONGEST_COPIED = 10_000;
/** The bad entries that are reported, which is enough to fill an error message. */
export const MAX_REPORTED = 10;

/**
 * A list that may hold millions of entries, all of which may be wrong. `isValid` is a fast version of the check that
 * `entry` makes, and `entry` only has to explain the first few entries that fail it.
 */
export function longList<Entry>(
  entry: z.ZodType<Entry, Entry>,
  isValid: (value: unknown) => boolean,
): z.ZodType<Entry[], Entry[]> {
  const list = z.array(entry);
  const { $schema: _dialect, ...jsonSchema } = z.toJSONSchema(list);
  const checked = z.unknown().transform((value, context) => {
    if (!Array.isArray(value)) {
      context.issues.push({ code: 'invalid_type', expected: 'array', input: value });
      return z.NEVER;
    }
    let refused = 0;
    for (let at = 0; at < value.length && refused < MAX_REPORTED; at++) {
      if (isValid(value[at])) continue;
      refused++;
      for (const issue of entry.safeParse(value[at]).error!.issues)
        context.issues.push({ ...issue, path: [at, ...issue.path], input: value } as z.core.$ZodRawIssue);
    }
    return refused > 0 || value.length > LONGEST_COPIED ? value : list.parse(value);
  });
  return checked.meta(jsonSchema as z.GlobalMeta) as unknown as z.ZodType<Entry[], Entry[]>;
}
