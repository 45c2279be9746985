// Records what each file is to this command, so that no output replaces an input or another output.
import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { InputError } from '../../core/errors.ts';

/** A description of each file that the command reads or writes, such as "the scene", by its canonical path. */
const roles = new Map<string, string>();
const outputs = new Set<string>();

/**
 * The absolute path with symbolic links resolved, for telling whether two names are one file. The file need not
 * exist. The native call also gives the stored case of a name, where the file system ignores case.
 */
export function canonicalPath(path: string): string {
  try {
    return existsSync(path)
      ? realpathSync.native(path)
      : join(realpathSync.native(dirname(path)), basename(path));
  } catch {
    // The path is a pipe, or its folder is missing.
    return resolve(path);
  }
}

export function fileRoles(): ReadonlyMap<string, string> {
  return roles;
}

/** Records a file that is read. A file keeps the first role that it is given. */
export function declareInput(path: string, role: string): void {
  if (!roles.has(canonicalPath(path))) roles.set(canonicalPath(path), role);
}

/** Records a file that will be written, and throws if it already has a role. `subject` begins the message. */
export function declareOutput(path: string, role: string, subject: string): void {
  const earlier = roles.get(canonicalPath(path));
  if (earlier !== undefined)
    throw new InputError(`${subject} ${path}, which is ${earlier}; allowed: another name`);
  roles.set(canonicalPath(path), role);
  outputs.add(canonicalPath(path));
}

/** Refuses to read a file that will be written. It is for an input that becomes known only after the outputs. */
export function requireNoOutput(path: string): void {
  if (outputs.has(canonicalPath(path)))
    throw new InputError(
      `found ${path}, which is also ${roles.get(canonicalPath(path))}; allowed: another name for the output`,
    );
}
