// A `points` body may list millions of positions, velocities and masses, whose JSON would be longer than a string can
// be. A checkpoint stores these lists as f64 arrays after its header.
import * as z from 'zod';
import { chunks } from '../core/ranges.ts';
import { isListed } from '../scene/bodies/index.ts';
import type { Scene } from '../scene/schema.ts';
import { readBytes } from './checksum.ts';

const WIDTHS = { positions: 3, velocities: 3, mass: 1 };
const FIELDS = ['positions', 'velocities', 'mass'] as const;
const ROWS_PER_CHUNK = 65_536;

export const listSchema = z.object({ body: z.int().min(0), field: z.enum(FIELDS), rows: z.int().min(0) });
type ListHeader = z.output<typeof listSchema>;

export function listBytes({ field, rows }: ListHeader): number {
  return 8 * WIDTHS[field] * rows;
}

function valuesOf(
  { bodies }: Scene,
  { body, field }: Omit<ListHeader, 'rows'>,
): (number | number[])[] | undefined {
  const owner = bodies[body]!;
  const values = isListed(owner) ? owner[field] : undefined;
  return Array.isArray(values) ? values : undefined;
}

/** Returns the scene's JSON document without its per-particle lists, and a header for each list taken out. */
export function withoutLists(scene: Scene): { scene: object; lists: ListHeader[] } {
  const lists: ListHeader[] = [];
  const bodies = scene.bodies.map((original, body) => {
    const stripped: Record<string, unknown> = { ...original };
    for (const field of FIELDS) {
      const rows = valuesOf(scene, { body, field })?.length;
      if (rows === undefined) continue;
      lists.push({ body, field, rows });
      delete stripped[field];
    }
    return stripped;
  });
  return { scene: { ...scene, bodies }, lists };
}

export function* listChunks(scene: Scene, list: ListHeader): Generator<Uint8Array<ArrayBuffer>> {
  for (const { firstId, count } of chunks({ firstId: 0, count: list.rows }, ROWS_PER_CHUNK)) {
    const values = valuesOf(scene, list)!.slice(firstId, firstId + count);
    yield new Uint8Array(Float64Array.from(values.flat()).buffer);
  }
}

export async function readList(file: Blob, start: number, list: ListHeader): Promise<(number | number[])[]> {
  const values = [];
  const rowBytes = listBytes({ ...list, rows: 1 });
  for (const { firstId, count } of chunks({ firstId: 0, count: list.rows }, ROWS_PER_CHUNK)) {
    const reals = new Float64Array(
      (await readBytes(file, start + firstId * rowBytes, count * rowBytes)).buffer,
    );
    for (let row = 0; row < count; row++)
      values.push(
        list.field === 'mass' ? reals[row]! : [reals[3 * row]!, reals[3 * row + 1]!, reals[3 * row + 2]!],
      );
  }
  return values;
}
