import { InputError } from '../core/errors.ts';
import { LIMITS } from '../scene/limits.ts';

/** Part number `index`, counted from 0, of a job that is split into `of` equal parts. */
export interface Shard {
  index: number;
  of: number;
}

export const UNSHARDED: Shard = { index: 0, of: 1 };

export function parseShard(text: string): Shard {
  const [, index, of] = (/^(\d+)\/(\d+)$/.exec(text.trim()) ?? []).map(Number);
  if (index !== undefined && of !== undefined && index < of && of <= LIMITS.shards) return { index, of };
  throw new InputError(
    `--shard: found ${JSON.stringify(text)}; allowed: I/N with I from 0 to N − 1 and N at most ${LIMITS.shards}, such as 0/4`,
  );
}

/** The consecutive items, out of `total`, that a shard takes. */
export function shardRange({ index, of }: Shard, total: number): { first: number; count: number } {
  const first = Math.floor((total * index) / of);
  return { first, count: Math.floor((total * (index + 1)) / of) - first };
}
