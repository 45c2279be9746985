// The output options of `run`, and their checks.
import { readdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { InputError } from '../../core/errors.ts';
import { EXPORT_FORMATS, extensionOf } from '../../io/export.ts';
import { canonicalPath, declareInput, fileRoles } from '../support/file-roles.ts';
import { requireExtension, requireOutput, requireWritable } from '../support/output-file.ts';

export interface FileOptions {
  out?: string[];
  every?: number;
  trackOut?: string;
  trackEvery?: number;
  section?: string;
  sectionOut?: string[];
  strip?: string;
  checkpoint?: string;
}

const extensions = (mesh: boolean): string[] =>
  Object.keys(EXPORT_FORMATS).filter((extension) => (EXPORT_FORMATS[extension]!.mesh ?? false) === mesh);
export const [TABLE_EXTENSIONS, MESH_EXTENSIONS] = [extensions(false), extensions(true)];
const STATE_EXTENSIONS = [...TABLE_EXTENSIONS, ...MESH_EXTENSIONS, '.pvd', '.png'];
export const OUT_EXTENSIONS = [...STATE_EXTENSIONS, '.mp4'];
export const SECTION_EXTENSIONS = [...TABLE_EXTENSIONS, '.png'];
/** A snapshot's name ends in its step, padded to at least this many digits. */
const STEP_DIGITS = 6;
/** Matches the step in the name of a snapshot or of its sidecar. */
const STEP_IN_NAME = /(?<=_)\d{6,}(?=\.\w+(?:\.meta\.json)?$)/;

const hasSidecar = (path: string): boolean => EXPORT_FORMATS[extensionOf(path)]?.sidecar ?? false;

function numberedName(path: string, digits: string): string {
  const extension = extensionOf(path);
  return `${path.slice(0, -extension.length)}_${digits}${extension === '.pvd' ? '.vtp' : extension}`;
}

export function isVideo(path: string): boolean {
  return extensionOf(path) === '.mp4';
}

/** True if the state that this `--out` asks for goes to numbered files. */
export function isNumbered(path: string, { every }: FileOptions): boolean {
  return every !== undefined || extensionOf(path) === '.pvd';
}

export function snapshotName(path: string, step: number, lastStep: number): string {
  return numberedName(path, String(step).padStart(Math.max(STEP_DIGITS, String(lastStep).length), '0'));
}

/** Throws, before the run starts, if an output cannot be written or would replace an input or another output. */
export function requireRunFiles(
  { out = [], every, trackOut, sectionOut = [], strip, checkpoint }: FileOptions,
  inputs: { scene?: string; particles?: string; resume?: string },
): void {
  const outputs: [flag: string, path: string | undefined, allowed: string[]][] = [
    ...out.map((path): [string, string, string[]] => ['--out', path, OUT_EXTENSIONS]),
    ['--track-out', trackOut, TABLE_EXTENSIONS],
    ...sectionOut.map((path): [string, string, string[]] => ['--section-out', path, SECTION_EXTENSIONS]),
    ['--strip', strip, MESH_EXTENSIONS],
  ];
  for (const [role, path] of Object.entries(inputs))
    if (path !== undefined) declareInput(path, role === 'scene' ? 'the scene' : `the file of --${role}`);
  for (const [flag, path, allowed] of outputs) {
    if (path === undefined) continue;
    requireExtension(flag, path, allowed);
    requireOutput(flag, path, hasSidecar(path) && !(flag === '--out' && every !== undefined));
  }
  if (checkpoint !== undefined) {
    // A run may replace the checkpoint that it continues.
    if (inputs.resume !== undefined && canonicalPath(checkpoint) === canonicalPath(inputs.resume))
      requireWritable(checkpoint);
    else requireOutput('--checkpoint', checkpoint, false);
  }
  if (every === undefined) return;
  // This needs no scene, so it can come before a large input is read. `requireSnapshots` checks the rest.
  for (const [file, role] of fileRoles()) {
    const digits = STEP_IN_NAME.exec(file)?.[0];
    if (digits && out.some((path) => canonicalPath(numberedName(path, digits)) === file))
      throw new InputError(
        `--out: a snapshot could replace ${basename(file)}, which is ${role}; allowed: another name`,
      );
  }
}

/**
 * Checks the snapshots and their sidecars as `requireRunFiles` does the other outputs. There may be billions, so it
 * takes only the steps that appear in the name of an existing file, an input or an output.
 */
export function requireSnapshots(options: FileOptions, firstStep: number, lastStep: number): void {
  const { out = [], every } = options;
  const isDue = (step: number): boolean =>
    step === lastStep || (every !== undefined && step >= firstStep && step < lastStep && step % every === 0);
  const names = out
    .filter((path) => isNumbered(path, options))
    .flatMap((path) =>
      [...readdirSync(dirname(path)), ...fileRoles().keys()]
        .map((file) => Number(STEP_IN_NAME.exec(file)?.[0]))
        .filter(isDue)
        .map((step) => snapshotName(path, step, lastStep)),
    );
  // A .pvd and a .vtp of one name share their snapshots.
  const distinct = new Map(names.map((name) => [join(canonicalPath(dirname(name)), basename(name)), name]));
  for (const name of distinct.values()) requireOutput('--out', name, hasSidecar(name));
}
