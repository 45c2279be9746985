import * as z from 'zod';
import { version as release } from '../../package.json';
import type { Shard } from '../lab/shard.ts';
import { LIMITS } from '../scene/limits.ts';
import type { Backend } from '../simulation/backend.ts';

/** The backend and adapter that computed a result, and which shard of it this is. */
export interface ResultSource {
  backend: string;
  adapter: string;
  shard?: Shard | undefined;
}

export interface ResultHeader extends ResultSource {
  format: string;
  version: number;
  halftwist: string;
}

export function resultSourceOf({ kind, adapter }: Backend, shard?: Shard): ResultSource {
  return { backend: kind, adapter, shard };
}

export const RESULT_VERSION = 1;

/** The first keys of every result's JSON. `halftwist` is the release's version. */
export function resultHeader(format: string, { backend, adapter }: ResultSource): ResultHeader {
  return { format, version: RESULT_VERSION, halftwist: release, backend, adapter };
}

/**
 * The schema fields that sweep and map files share. `parseScene` checks the scene afterwards, for its clearer errors.
 */
export const resultHeaderFields = {
  version: z.literal(RESULT_VERSION),
  backend: z.string(),
  adapter: z.string(),
  shard: z
    .object({ index: z.int().min(0), of: z.int().min(1).max(LIMITS.shards) })
    .refine(({ index, of }) => index < of)
    .optional(),
  scene: z.unknown(),
};

/** The last line of a shard's CSV is this prefix and the shard's JSON. A file without that line has been truncated. */
export const SHARD_TRAILER = '# halftwist shard ';

/** Validates a result file. The error gives the path of the first problem. */
export function parseResult<Schema extends z.ZodType>(schema: Schema, document: unknown): z.output<Schema> {
  const result = schema.safeParse(document);
  if (result.success) return result.data;
  throw new Error(`found a damaged result, at ${result.error.issues[0]!.path.join('.')}`);
}
