// The `edits` part of a share link: the changes that its sender made while the scene was running.
import * as z from 'zod';
import { InputError } from '../core/errors.ts';
import { firstDifference } from '../scene/difference.ts';
import { schemaAt, valueAt, type Path } from '../scene/json-schema.ts';
import { LIMITS } from '../scene/limits.ts';
import type { Scene } from '../scene/schema.ts';
import { decodeLinkJson, encodeShareCode } from './share-link.ts';

const settings = z.array(z.string()).max(LIMITS.linkEdits);
const schema = z.object({
  version: z.literal(1),
  /** The `PATH=VALUE` settings that take the link's scene back to the start of the run. */
  start: settings,
  edits: z
    .array(z.object({ step: z.int().min(0), time: z.number().min(0), set: settings }))
    .max(LIMITS.linkEdits),
});
export type LinkEdits = z.output<typeof schema>;

/** The settings that give `from` the physics of `to`. */
function settingsBetween(from: Scene, to: Scene): string[] {
  const found = ['view', 'name', 'description'];
  const changes: string[] = [];
  for (let text; (text = firstDifference(from, to, found)) !== undefined;) {
    const parts: Path = text.split('.');
    // A list of names can gain a key only as a whole, and a list of values can change its length only so.
    const end = parts.findIndex((_, depth) => {
      const parent = parts.slice(0, depth);
      const isWhole = schemaAt(to, parent)?.additionalProperties || schemaAt(to, parent)?.type === 'array';
      return isWhole && [from, to].some((scene) => valueAt(scene, parts.slice(0, depth + 1)) === undefined);
    });
    const path = end < 0 ? parts : parts.slice(0, end);
    found.push(path.join('.'));
    changes.push(`${path.join('.')}=${JSON.stringify(valueAt(to, path) ?? null)}`);
  }
  return changes;
}

/** `edits` are in the order in which they were made, and there is at least one. */
export function encodeEdits(
  edits: readonly { step: number; time: number; before: Scene; after: Scene }[],
): Promise<string> {
  // The earliest value of each path is the last to be set.
  const undoings = edits.toReversed().flatMap(({ before, after }) => settingsBetween(after, before));
  const pathOf = (setting: string): string => setting.split('=')[0]!;
  const start = undoings.filter(
    (setting, index) => undoings.findLastIndex((other) => pathOf(other) === pathOf(setting)) === index,
  );
  return encodeShareCode({
    version: 1,
    start,
    edits: edits.map(({ step, time, before, after }) => ({
      step,
      time,
      set: settingsBetween(before, after),
    })),
  } satisfies LinkEdits);
}

export async function decodeEdits(code: string): Promise<LinkEdits> {
  const { data } = schema.safeParse(await decodeLinkJson(code));
  if (!data) throw new InputError("The link's edits are damaged, or from a newer Halftwist than this one.");
  return data;
}
