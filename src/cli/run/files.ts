import { existsSync, readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { InputError } from '../../core/errors.ts';
import { extensionOf, EXPORT_FORMATS, exportFiles, type ExportedFile } from '../../io/export.ts';
import { pngWithProvenance, provenanceOf, type Provenance } from '../../io/provenance.ts';
import { resultSourceOf } from '../../io/result-header.ts';
import { stateTable } from '../../io/write/state.ts';
import { stripTable } from '../../io/write/strip.ts';
import { pvdEntries, pvdText, type SeriesEntry } from '../../io/write/vtk.ts';
import type { Backend } from '../../simulation/backend.ts';
import { readBlocks } from '../../simulation/blocks.ts';
import type { Simulation } from '../../simulation/simulation.ts';
import type { Snapshot } from '../../simulation/snapshot.ts';
import {
  canonicalPath,
  requireExtension,
  requireWritable,
  writeFilesAtomically,
  writeFileAtomically,
} from '../support/output-file.ts';
import type { RunPlan } from './plan.ts';

export interface FileOptions {
  out?: string[];
  every?: number;
  trackOut?: string;
  strip?: string;
  checkpoint?: string;
}

const extensions = (mesh: boolean): string[] =>
  Object.keys(EXPORT_FORMATS).filter((ending) => (EXPORT_FORMATS[ending]!.mesh ?? false) === mesh);
export const [TABLE_EXTENSIONS, MESH_EXTENSIONS] = [extensions(false), extensions(true)];
export const STATE_EXTENSIONS = [...TABLE_EXTENSIONS, ...MESH_EXTENSIONS, '.pvd', '.png'];
const STEP_DIGITS = 6;
const NUMBERED = /_\d{6,}(?=\.\w+$)/;

/** Refuses, before the run, a file that cannot be written or would replace an input or another output. */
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
  const taken = new Map<string, string>();
  for (const [role, path] of Object.entries(inputs))
    if (path !== undefined)
      taken.set(canonicalPath(path), role === 'scene' ? 'the scene' : `the file of --${role}`);
  for (const [flag, path, allowed] of outputs) {
    if (path === undefined) continue;
    if (allowed) requireExtension(flag, path, allowed);
    const role = taken.get(canonicalPath(path));
    if (role !== undefined && !(flag === '--checkpoint' && role.endsWith('--resume')))
      throw new InputError(`${flag}: found ${path}, which is ${role}; allowed: another name`);
    taken.set(canonicalPath(path), `the file of ${flag}`);
    requireWritable(path);
  }
  const series = every === undefined ? [] : out.map(canonicalPath);
  for (const [path, role] of taken)
    if (series.includes(path.replace(NUMBERED, '')) && NUMBERED.test(path))
      throw new InputError(
        `--out: a snapshot could replace ${basename(path)}, which is ${role}; allowed: another name`,
      );
}

/** Writes what `--out` and `--strip` ask for. */
export class RunFiles {
  private readonly options: FileOptions;
  private readonly plan: RunPlan;
  /** The entries of each .pvd. */
  private readonly series = new Map<string, SeriesEntry[]>();
  private readonly baseProvenance: Provenance;

  private constructor(options: FileOptions, start: RunPlan, shared: Provenance) {
    this.options = options;
    this.plan = start;
    this.baseProvenance = shared;
  }

  static async open(options: FileOptions, start: RunPlan, backend: Backend): Promise<RunFiles> {
    return new RunFiles(
      options,
      start,
      await provenanceOf(resultSourceOf(backend), start.scene, start.inputs),
    );
  }

  provenance(details: object = {}): Provenance {
    const { scene, ...head } = this.baseProvenance;
    return { ...head, ...details, scene };
  }

  async writeStrip(): Promise<void> {
    const { strip } = this.options;
    if (strip !== undefined)
      await writeFilesAtomically(exportFiles(strip, stripTable(this.plan.scene), this.baseProvenance));
  }

  /** `png` is the picture of the same instant, if one is wanted. `onBlock` is told how far each reading has come. */
  async writeState(
    simulation: Simulation,
    png: Uint8Array<ArrayBuffer> | undefined,
    onBlock: (share: number, note: string) => void,
  ): Promise<void> {
    const { scene, count, steps, time } = simulation;
    const provenance = this.provenance({ steps, time });
    const filesOf = (name: string): ExportedFile[] => {
      if (extensionOf(name) === '.png') return [{ name, chunks: pngWithProvenance(png!, provenance) }];
      async function* blocks(): AsyncGenerator<Snapshot> {
        for await (const block of readBlocks(simulation)) {
          onBlock(block.firstId / count, `Writing ${name}`);
          yield block;
        }
      }
      return exportFiles(name, stateTable({ scene, count, blocks }), provenance);
    };
    const { out = [] } = this.options;
    for (const name of new Set(out.map((path) => this.nameAt(path, steps))))
      await writeFilesAtomically(filesOf(name));
    for (const path of out.filter((each) => extensionOf(each) === '.pvd'))
      this.entriesOf(path, time).push({ time, file: basename(this.nameAt(path, steps)) });
  }

  /** Lists the snapshots so far. */
  async writeSeries(): Promise<void> {
    for (const [path, entries] of this.series)
      await writeFileAtomically(path, [pvdText(entries, this.baseProvenance)]);
  }

  private nameAt(path: string, steps: number): string {
    const ending = extensionOf(path);
    if (this.options.every === undefined && ending !== '.pvd') return path;
    const digits = Math.max(STEP_DIGITS, String(this.plan.lastStep).length);
    return `${path.slice(0, -ending.length)}_${String(steps).padStart(digits, '0')}${ending === '.pvd' ? '.vtp' : ending}`;
  }

  /** A resumed run goes on with the series that it finds. */
  private entriesOf(path: string, time: number): SeriesEntry[] {
    if (!this.series.has(path)) {
      const earlier = this.plan.resumed && existsSync(path) ? pvdEntries(readFileSync(path, 'utf8')) : [];
      this.series.set(
        path,
        earlier.filter((entry) => entry.time < time),
      );
    }
    return this.series.get(path)!;
  }
}
