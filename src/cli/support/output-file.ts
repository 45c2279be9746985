import {
  accessSync,
  closeSync,
  constants,
  existsSync,
  openSync,
  readSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
} from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { extensionOf, type ExportedFile } from '../../io/export.ts';
import { InputError } from '../../core/errors.ts';
import { reasonOf } from './output.ts';

/** The same for every name of one file, whatever symbolic links lead to it. It need not exist yet. */
export function canonicalPath(path: string): string {
  try {
    return existsSync(path) ? realpathSync(path) : join(realpathSync(dirname(path)), basename(path));
  } catch {
    // A pipe, or a folder that is missing.
    return resolve(path);
  }
}

/** Fails now, and not after a long run, if the file cannot be written. */
export function requireWritable(path: string): void {
  if (path === '') throw new InputError('found an empty name; allowed: the name of a file to write');
  try {
    if (!existsSync(dirname(path))) throw new Error(`there is no folder ${dirname(path)}`);
    accessSync(dirname(path), constants.W_OK);
    // Renaming would replace a device or a pipe, and not write to it.
    const older = statSync(path, { throwIfNoEntry: false });
    if (older && !older.isFile())
      throw new Error(`it is ${older.isDirectory() ? 'a folder' : 'not a regular file'}`);
  } catch (error) {
    throw new InputError(`Cannot write ${path}: ${reasonOf(error)}`);
  }
}

export function requireExtension(flag: string, path: string, allowed: readonly string[], purpose = ''): void {
  if (allowed.includes(extensionOf(path))) return;
  throw new InputError(
    `${flag}: found ${path}; allowed${purpose}: a name that ends in ${new Intl.ListFormat('en-GB', { type: 'disjunction' }).format(allowed)}`,
  );
}

/** A private file stays private when it is replaced. */
function modeOf(name: string): number | undefined {
  return statSync(name, { throwIfNoEntry: false })?.mode;
}

/** Writes beside the targets and renames once all are whole, so that a failure or Ctrl-C leaves the older files. */
export async function writeFilesAtomically(files: readonly ExportedFile[]): Promise<void> {
  const draftOf = (name: string): string => `${canonicalPath(name)}.${process.pid}.partial`;
  const removeDrafts = (): void => {
    for (const { name } of files) rmSync(draftOf(name), { force: true });
  };
  process.once('exit', removeDrafts);
  try {
    for (const { name, chunks } of files)
      await writeFile(draftOf(name), chunks, { flush: true, mode: modeOf(name) }).catch(
        (error: NodeJS.ErrnoException) => {
          throw error.syscall ? new Error(`Cannot write ${name}: ${reasonOf(error)}`) : error;
        },
      );
    // Without waiting, so that no signal comes between a file and its sidecar.
    for (const { name } of files) renameSync(draftOf(name), canonicalPath(name));
  } finally {
    removeDrafts();
    process.off('exit', removeDrafts);
  }
}

export function writeFileAtomically(name: string, chunks: ExportedFile['chunks']): Promise<void> {
  return writeFilesAtomically([{ name, chunks }]);
}

/** The first bytes of a file, as text; empty if it cannot be read. */
export function readPrefix(path: string, length: number): string {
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
