import * as z from 'zod';
import { version as release } from '../../package.json';
import type { Shard } from '../lab/shard.ts';
import { LIMITS } from '../scene/limits.ts';
import type { Backend } from '../simulation/backend.ts';

/** What computed a result, and which part of it this is. */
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

/** How every result's JSON begins. `halftwist` is the release. */
export function resultHeader(format: string, { backend, adapter }: ResultSource): ResultHeader {
  return { format, version: RESULT_VERSION, halftwist: release, backend, adapter };
}

/** What the files of sweeps and maps begin with. The scene is checked apart, for its better messages. */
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

/** A shard's CSV ends with this and its JSON on one line, which also shows that the file is whole. */
export const SHARD_TRAILER = '# halftwist shard ';

/** Leaves the path of the first problem for the message. */
export function parseResult<Schema extends z.ZodType>(schema: Schema, document: unknown): z.output<Schema> {
  const result = schema.safeParse(document);
  if (result.success) return result.data;
  throw new Error(`found a damaged result, at ${result.error.issues[0]!.path.join('.')}`);
}
