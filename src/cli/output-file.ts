import { accessSync, closeSync, constants, openSync, readSync, rmSync, statSync } from 'node:fs';
import { rename, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { InputError, messageOf } from '../scene/errors.ts';

/** Fails now, and not after a long run, if the file cannot be written. */
export function requireWritable(path: string): void {
  try {
    accessSync(dirname(path), constants.W_OK);
    if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) throw new Error('it is a folder');
  } catch (error) {
    throw new InputError(`Cannot write ${path}: ${messageOf(error)}`);
  }
}

/** Writes beside the target and renames, so that a failure or Ctrl-C leaves an older file whole. */
export async function writeWhole(
  path: string,
  chunks: Iterable<string | Uint8Array> | AsyncIterable<string | Uint8Array>,
): Promise<void> {
  const draft = `${path}.${process.pid}.partial`;
  const removeDraft = (): void => rmSync(draft, { force: true });
  process.once('exit', removeDraft);
  try {
    await writeFile(draft, chunks);
    await rename(draft, path);
  } finally {
    removeDraft();
    process.off('exit', removeDraft);
  }
}

/** The first bytes of a file, as text; empty if it cannot be read. */
export function beginningOf(path: string, length: number): string {
  const bytes = Buffer.alloc(length);
  try {
    const file = openSync(path, 'r');
    readSync(file, bytes);
    closeSync(file);
    return bytes.toString();
  } catch {
    return '';
  }
}
