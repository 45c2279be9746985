// A scene that is too large for a link is split in two: its long lists, which the browser stores, and the rest.
import * as z from 'zod';
import { InputError } from '../core/errors.ts';
import { childOf } from '../scene/json-schema.ts';
import { parseScene } from '../scene/parse.ts';
import type { Scene } from '../scene/schema.ts';
import { packList, unpackList, type LongList } from './packed-list.ts';

export type { LongList };

/** A shorter list stays in the link. The schema copies short lists at each edit, which would store them again. */
const MIN_STORED_LENGTH = 1000;

const packedSchema = z.object({
  version: z.literal(1),
  lists: z.array(z.object({ width: z.int().min(0), numbers: z.instanceof(Float64Array) })),
});
export type PackedLists = z.output<typeof packedSchema>;

function mapChildren(value: object, change: (child: unknown) => unknown): object {
  if (Array.isArray(value)) return value.map(change);
  return Object.fromEntries(Object.entries(value).map(([key, child]) => [key, change(child)]));
}

/** Takes the long lists of numbers or vectors out of a scene, and leaves `{ $list: INDEX }` in the place of each. */
export function splitScene(scene: Scene): { rest: unknown; lists: LongList[] } {
  const lists: LongList[] = [];
  function strip(value: unknown): unknown {
    if (typeof value !== 'object' || value === null) return value;
    const isLong =
      Array.isArray(value) && value.length >= MIN_STORED_LENGTH && typeof [value[0]].flat()[0] === 'number';
    return isLong ? { $list: lists.push(value as LongList) - 1 } : mapChildren(value, strip);
  }
  return { rest: strip(scene), lists };
}

export function packLists(lists: readonly LongList[]): PackedLists {
  return { version: 1, lists: lists.map(packList) };
}

/** The inverse of `splitScene` and `packLists`. */
export function joinScene(rest: unknown, packed: unknown): Scene {
  const { data } = packedSchema.safeParse(packed);
  function fill(value: unknown): unknown {
    if (typeof value !== 'object' || value === null) return value;
    const index = childOf(value, '$list');
    if (index === undefined) return mapChildren(value, fill);
    const list = data?.lists[Number(index)];
    if (!list) throw new InputError("The scene in this browser's storage is damaged. Open its file again.");
    return unpackList(list);
  }
  return parseScene(fill(rest));
}
