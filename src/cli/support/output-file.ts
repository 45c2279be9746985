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

/**
 * The absolute path with symbolic links resolved, for telling whether two names are one file. The file need not
 * exist.
 */
export function canonicalPath(path: string): string {
  try {
    return existsSync(path) ? realpathSync(path) : join(realpathSync(dirname(path)), basename(path));
  } catch {
    // The path is a pipe, or its folder is missing.
    return resolve(path);
  }
}

/** Throws if the file cannot be written, so that the user learns this before a long run. */
export function requireWritable(path: string): void {
  if (path === '') throw new InputError('found an empty name; allowed: the name of a file to write');
  try {
    if (!existsSync(dirname(path))) throw new Error(`there is no folder ${dirname(path)}`);
    accessSync(dirname(path), constants.W_OK);
    // Renaming would replace a device or a pipe, and not write to it.
    const existing = statSync(path, { throwIfNoEntry: false });
    if (existing && !existing.isFile())
      throw new Error(`it is ${existing.isDirectory() ? 'a folder' : 'not a regular file'}`);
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

/** The permissions of an existing file, which its replacement keeps. */
function modeOf(name: string): number | undefined {
  return statSync(name, { throwIfNoEntry: false })?.mode;
}

/**
 * Writes temporary files and renames them once all are complete, so that a failure or Ctrl-C leaves the old files
 * intact.
 */
export async function writeFilesAtomically(files: readonly ExportedFile[]): Promise<void> {
  const temporaryPathOf = (name: string): string => `${canonicalPath(name)}.${process.pid}.partial`;
  const removeTemporaries = (): void => {
    for (const { name } of files) rmSync(temporaryPathOf(name), { force: true });
  };
  process.once('exit', removeTemporaries);
  try {
    for (const { name, chunks } of files)
      await writeFile(temporaryPathOf(name), chunks, { flush: true, mode: modeOf(name) }).catch(
        (error: NodeJS.ErrnoException) => {
          throw error.syscall ? new Error(`Cannot write ${name}: ${reasonOf(error)}`) : error;
        },
      );
    // The renames are synchronous, so that no signal is handled between a file and its sidecar.
    for (const { name } of files) renameSync(temporaryPathOf(name), canonicalPath(name));
  } finally {
    removeTemporaries();
    process.off('exit', removeTemporaries);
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
