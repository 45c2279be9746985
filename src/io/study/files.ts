// Opens the files that the laboratory's commands and tabs write, alone or several of one study together.
import { InputError, messageOf } from '../../core/errors.ts';
import { firstDifference } from '../../scene/difference.ts';
import { childOf } from '../../scene/json-schema.ts';
import type { Scene } from '../../scene/schema.ts';
import { PROVENANCE_FORMAT, sidecarName, withLongListsHashed } from '../provenance.ts';
import { SHARD_TRAILER } from '../result-header.ts';
import { mergeShards, readShard } from '../shards.ts';
import { kindOf, openedMap, openedSweep, readDocument, type Opened } from './documents.ts';
import { recognise, type Contents } from './recognise.ts';

/** The keys that say which job a document is of. */
const JOB_KEYS = ['scene', 'path', 'values', 'second', 'x', 'y', 'size', 'section'];

async function naming<Value>({ name }: File, read: () => Promise<Value> | Value): Promise<Value> {
  try {
    return await read();
  } catch (error) {
    throw new InputError(`${name}: ${messageOf(error)}`);
  }
}

function isShard(contents: Contents | undefined): boolean {
  if (!contents) return false;
  return 'csv' in contents
    ? contents.csv.includes(SHARD_TRAILER)
    : childOf(contents.document, 'shard') !== undefined;
}

async function openShards(files: readonly File[]): Promise<Opened> {
  const shards = [];
  for (const file of files) shards.push(readShard(file.name, new Uint8Array(await file.arrayBuffer())));
  try {
    const result = mergeShards(shards);
    return 'rows' in result ? openedSweep(result) : openedMap(result);
  } catch (error) {
    throw new InputError(`${messageOf(error).replace(/\.?$/, '.')} Open all the shards of one job together.`);
  }
}

/** A provenance has only the hash of a long list, so the list must come from the scene that is open. */
async function withLongLists(document: unknown, current: Scene): Promise<unknown> {
  const scene = childOf(document, 'scene');
  const bodies = childOf(scene, 'bodies');
  if (
    childOf(document, 'format') !== PROVENANCE_FORMAT ||
    !JSON.stringify(bodies ?? []).includes('"sha256":')
  )
    return document;
  if (firstDifference(bodies, await withLongListsHashed(current.bodies), []) !== undefined)
    throw new InputError(
      'found a scene with a table that was too long to include. Open that table or its scene first, and then this file',
    );
  return { ...(document as object), scene: { ...(scene as object), bodies: current.bodies } };
}

/** Undefined if no file is a study or a provenance. `current` is the scene that is open. */
export async function readStudyFiles(files: readonly File[], current: Scene): Promise<Opened | undefined> {
  const found: { file: File; contents: Contents | undefined }[] = [];
  for (const file of files) found.push({ file, contents: await naming(file, () => recognise(file)) });
  if (found.some(({ contents }) => isShard(contents))) return openShards(files);

  const documents = found.flatMap(({ file, contents }) =>
    contents && 'document' in contents ? { file, ...contents } : [],
  );
  const tables = found.flatMap(({ file, contents }) =>
    contents && 'csv' in contents ? { file, ...contents } : [],
  );
  const [table] = tables;
  const main =
    documents.find(({ document }) => childOf(document, 'format') !== PROVENANCE_FORMAT) ?? documents[0];
  if (!main && !table) return undefined;
  if (!main)
    throw new InputError(
      `${table!.file.name}: found the table of a ${table!.kind}, whose scene is in ${sidecarName(table!.file.name)}. Open the two files together.`,
    );

  const kind = await naming(main.file, () => kindOf(main.document));
  const isOtherJob = ({ document }: { document: unknown }): boolean =>
    JOB_KEYS.some(
      (key) => firstDifference(childOf(main.document, key), childOf(document, key), ['view']) !== undefined,
    );
  // A section's table is not read, but may come with its sidecar.
  const stray = found.find(({ contents }) => !contents);
  if (stray && kind !== 'section' && kind !== 'scene')
    throw new InputError(
      `${stray.file.name}: found no table of a ${kind}; allowed: a CSV with Halftwist's headings in its first line`,
    );
  if (
    documents.some(isOtherJob) ||
    tables.length > 1 ||
    (table && table.kind !== kind) ||
    (stray && kind === 'scene')
  )
    throw new InputError(`found ${files.length} files; allowed: one at a time, or the files of one study`);

  const csv = childOf(main.document, 'format') === PROVENANCE_FORMAT ? table?.csv : undefined;
  return naming(csv === undefined ? main.file : table!.file, async () =>
    readDocument(await withLongLists(main.document, current), csv),
  );
}
