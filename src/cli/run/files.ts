import { existsSync, readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { InputError } from '../../core/errors.ts';
import { endingOf, EXPORT_FORMATS, exportFiles, type ExportedFile } from '../../io/export.ts';
import { pngWithProvenance, provenanceOf, type Provenance } from '../../io/provenance.ts';
import { originOf } from '../../io/result-head.ts';
import { stateTable } from '../../io/write/state.ts';
import { stripTable } from '../../io/write/strip.ts';
import { pvdEntries, pvdText, type SeriesEntry } from '../../io/write/vtk.ts';
import type { Backend } from '../../simulation/backend.ts';
import { readBlocks } from '../../simulation/blocks.ts';
import type { Simulation } from '../../simulation/simulation.ts';
import type { Snapshot } from '../../simulation/snapshot.ts';
import {
  placeOf,
  requireEnding,
  requireWritable,
  writeTogether,
  writeWhole,
} from '../support/output-file.ts';
import type { Start } from './start.ts';

export interface FileOptions {
  out?: string[];
  every?: number;
  trackOut?: string;
  strip?: string;
  checkpoint?: string;
}

const endings = (mesh: boolean): string[] =>
  Object.keys(EXPORT_FORMATS).filter((ending) => (EXPORT_FORMATS[ending]!.mesh ?? false) === mesh);
export const [TABLE_ENDINGS, MESH_ENDINGS] = [endings(false), endings(true)];
export const STATE_ENDINGS = [...TABLE_ENDINGS, ...MESH_ENDINGS, '.pvd', '.png'];
const STEP_DIGITS = 6;
const NUMBERED = /_\d{6,}(?=\.\w+$)/;

/** Refuses, before the run, a file that cannot be written or would replace an input or another output. */
export function requireRunFiles(
  { out = [], every, trackOut, strip, checkpoint }: FileOptions,
  inputs: { scene?: string; particles?: string; resume?: string },
): void {
  const outputs: [flag: string, path: string | undefined, allowed?: string[]][] = [
    ...out.map((path): [string, string, string[]] => ['--out', path, STATE_ENDINGS]),
    ['--track-out', trackOut, TABLE_ENDINGS],
    ['--strip', strip, MESH_ENDINGS],
    ['--checkpoint', checkpoint],
  ];
  const taken = new Map<string, string>();
  for (const [role, path] of Object.entries(inputs))
    if (path !== undefined)
      taken.set(placeOf(path), role === 'scene' ? 'the scene' : `the file of --${role}`);
  for (const [flag, path, allowed] of outputs) {
    if (path === undefined) continue;
    if (allowed) requireEnding(flag, path, allowed);
    const role = taken.get(placeOf(path));
    if (role !== undefined && !(flag === '--checkpoint' && role.endsWith('--resume')))
      throw new InputError(`${flag}: found ${path}, which is ${role}; allowed: another name`);
    taken.set(placeOf(path), `the file of ${flag}`);
    requireWritable(path);
  }
  const series = every === undefined ? [] : out.map(placeOf);
  for (const [path, role] of taken)
    if (series.includes(path.replace(NUMBERED, '')) && NUMBERED.test(path))
      throw new InputError(
        `--out: a snapshot could replace ${basename(path)}, which is ${role}; allowed: another name`,
      );
}

/** Writes what `--out` and `--strip` ask for. */
export class RunFiles {
  private readonly options: FileOptions;
  private readonly start: Start;
  /** The entries of each .pvd. */
  private readonly series = new Map<string, SeriesEntry[]>();
  private readonly shared: Provenance;

  private constructor(options: FileOptions, start: Start, shared: Provenance) {
    this.options = options;
    this.start = start;
    this.shared = shared;
  }

  static async open(options: FileOptions, start: Start, backend: Backend): Promise<RunFiles> {
    return new RunFiles(options, start, await provenanceOf(originOf(backend), start.scene, start.inputs));
  }

  provenance(details: object = {}): Provenance {
    const { scene, ...head } = this.shared;
    return { ...head, ...details, scene };
  }

  async writeStrip(): Promise<void> {
    const { strip } = this.options;
    if (strip !== undefined)
      await writeTogether(exportFiles(strip, stripTable(this.start.scene), this.shared));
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
      if (endingOf(name) === '.png') return [{ name, chunks: pngWithProvenance(png!, provenance) }];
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
      await writeTogether(filesOf(name));
    for (const path of out.filter((each) => endingOf(each) === '.pvd'))
      this.entriesOf(path, time).push({ time, file: basename(this.nameAt(path, steps)) });
  }

  /** Lists the snapshots so far. */
  async writeSeries(): Promise<void> {
    for (const [path, entries] of this.series) await writeWhole(path, [pvdText(entries, this.shared)]);
  }

  private nameAt(path: string, steps: number): string {
    const ending = endingOf(path);
    if (this.options.every === undefined && ending !== '.pvd') return path;
    const digits = Math.max(STEP_DIGITS, String(this.start.lastStep).length);
    return `${path.slice(0, -ending.length)}_${String(steps).padStart(digits, '0')}${ending === '.pvd' ? '.vtp' : ending}`;
  }

  /** A resumed run goes on with the series that it finds. */
  private entriesOf(path: string, time: number): SeriesEntry[] {
    if (!this.series.has(path)) {
      const earlier = this.start.resumed && existsSync(path) ? pvdEntries(readFileSync(path, 'utf8')) : [];
      this.series.set(
        path,
        earlier.filter((entry) => entry.time < time),
      );
    }
    return this.series.get(path)!;
  }
}
