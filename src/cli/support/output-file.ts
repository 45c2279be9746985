import {
  accessSync,
  closeSync,
  constants,
  existsSync,
  openSync,
  readSync,
  renameSync,
  rmSync,
  statSync,
} from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { constants as system } from 'node:os';
import { dirname } from 'node:path';
import { extensionOf, type ExportedFile } from '../../io/export.ts';
import { sidecarName } from '../../io/provenance.ts';
import { InputError } from '../../core/errors.ts';
import { canonicalPath, declareOutput } from './file-roles.ts';
import { reasonOf } from './output.ts';

const ANY_WRITE_PERMISSION = 0o222;
/** Node has no description of EDQUOT, and its description of EFBIG does not name the cause. */
const FULL_DISK_REASONS = new Map([
  [-system.errno.EDQUOT, 'the disk quota is used up'],
  [-system.errno.EFBIG, 'it would be larger than the file system or `ulimit -f` allows'],
]);

/** Rewords a system error so that it names the file. Any other error is returned as it is. */
export function writeError(name: string, error: unknown): Error {
  const { syscall, errno = 0 } = error as NodeJS.ErrnoException;
  if (!syscall) return error as Error;
  return new Error(`Cannot write ${name}: ${FULL_DISK_REASONS.get(errno) ?? reasonOf(error)}`);
}

/** Throws if the file cannot be written, so that the user learns this before a long run. */
export function requireWritable(path: string): void {
  if (path === '') throw new InputError('found an empty name; allowed: the name of a file to write');
  try {
    if (!existsSync(dirname(path))) throw new Error(`there is no folder ${dirname(path)}`);
    const existing = statSync(path, { throwIfNoEntry: false });
    // Renaming would replace a device or a pipe, and not write to it.
    if (existing && !existing.isFile())
      throw new Error(`it is ${existing.isDirectory() ? 'a folder' : 'not a regular file'}`);
    // Renaming ignores the permissions of the file that it replaces, and `access` grants root everything.
    if (existing && (existing.mode & ANY_WRITE_PERMISSION) === 0) throw new Error('it is read-only');
    if (existing) accessSync(path, constants.W_OK);
    accessSync(dirname(canonicalPath(path)), constants.W_OK);
  } catch (error) {
    throw new InputError(`Cannot write ${path}: ${reasonOf(error)}`);
  }
}

/** Throws if an output or its sidecar cannot be written, or would replace an input or another output. */
export function requireOutput(flag: string, path: string, hasSidecar: boolean): void {
  declareOutput(path, `the file of ${flag}`, `${flag}: found`);
  requireWritable(path);
  if (!hasSidecar) return;
  const sidecar = sidecarName(path);
  declareOutput(sidecar, `the provenance of ${path}`, `${flag}: the provenance of ${path} would replace`);
  requireWritable(sidecar);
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
 * Has `write` fill a temporary file for each name, and renames them once all are complete, so that a failure or Ctrl-C
 * leaves the old files intact.
 */
export async function replaceAtomically<Result>(
  names: readonly string[],
  write: (temporaryPaths: string[]) => Promise<Result>,
): Promise<Result> {
  const temporaries = names.map((name) => `${canonicalPath(name)}.${process.pid}.partial`);
  const removeTemporaries = (): void => {
    for (const path of temporaries) rmSync(path, { force: true });
  };
  process.once('exit', removeTemporaries);
  try {
    const result = await write(temporaries);
    // The renames are synchronous, so that no signal is handled between a file and its sidecar.
    for (const [index, name] of names.entries()) {
      try {
        renameSync(temporaries[index]!, canonicalPath(name));
      } catch (error) {
        throw writeError(name, error);
      }
    }
    return result;
  } finally {
    removeTemporaries();
    process.off('exit', removeTemporaries);
  }
}

/** Writes the temporary file of `name`. */
export function writeTemporary(path: string, { name, chunks }: ExportedFile): Promise<void> {
  return writeFile(path, chunks, { flush: true, mode: modeOf(name) }).catch((error: unknown) => {
    throw writeError(name, error);
  });
}

export function writeFilesAtomically(files: readonly ExportedFile[]): Promise<void> {
  return replaceAtomically(
    files.map(({ name }) => name),
    async (paths) => {
      for (const [index, file] of files.entries()) await writeTemporary(paths[index]!, file);
    },
  );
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
