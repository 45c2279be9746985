// The output options of `run`, and their checks.
import { basename } from 'node:path';
import { InputError } from '../../core/errors.ts';
import { EXPORT_FORMATS } from '../../io/export.ts';
import { canonicalPath, requireExtension, requireWritable } from '../support/output-file.ts';

export interface FileOptions {
  out?: string[];
  every?: number;
  trackOut?: string;
  strip?: string;
  checkpoint?: string;
}

const extensions = (mesh: boolean): string[] =>
  Object.keys(EXPORT_FORMATS).filter((extension) => (EXPORT_FORMATS[extension]!.mesh ?? false) === mesh);
export const [TABLE_EXTENSIONS, MESH_EXTENSIONS] = [extensions(false), extensions(true)];
export const STATE_EXTENSIONS = [...TABLE_EXTENSIONS, ...MESH_EXTENSIONS, '.pvd', '.png'];
/** A snapshot's name ends in its step, padded to at least this many digits. */
export const STEP_DIGITS = 6;
const STEP_SUFFIX = /_\d{6,}(?=\.\w+$)/;

/** Throws, before the run starts, if an output cannot be written or would replace an input or another output. */
export function requireRunFiles(
  { out = [], every, trackOut, strip, checkpoint }: FileOptions,
  inputs: { scene?: string; particles?: string; resume?: string },
): void {
  const outputs: [flag: string, path: string | undefined, allowed?: string[]][] = [
    ...out.map((path): [string, string, string[]] => ['--out', path, STATE_EXTENSIONS]),
    ['--track-out', trackOut, TABLE_EXTENSIONS],
    ['--strip', strip, MESH_EXTENSIONS],
    ['--checkpoint', checkpoint],
  ];
  const roles = new Map<string, string>();
  for (const [role, path] of Object.entries(inputs))
    if (path !== undefined)
      roles.set(canonicalPath(path), role === 'scene' ? 'the scene' : `the file of --${role}`);
  for (const [flag, path, allowed] of outputs) {
    if (path === undefined) continue;
    if (allowed) requireExtension(flag, path, allowed);
    const role = roles.get(canonicalPath(path));
    if (role !== undefined && !(flag === '--checkpoint' && role.endsWith('--resume')))
      throw new InputError(`${flag}: found ${path}, which is ${role}; allowed: another name`);
    roles.set(canonicalPath(path), `the file of ${flag}`);
    requireWritable(path);
  }
  const series = every === undefined ? [] : out.map(canonicalPath);
  for (const [path, role] of roles)
    if (series.includes(path.replace(STEP_SUFFIX, '')) && STEP_SUFFIX.test(path))
      throw new InputError(
        `--out: a snapshot could replace ${basename(path)}, which is ${role}; allowed: another name`,
      );
}
