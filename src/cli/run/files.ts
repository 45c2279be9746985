import { existsSync, readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { exportFiles, extensionOf, type ExportedFile } from '../../io/export.ts';
import { pngWithProvenance, provenanceOf, type Provenance } from '../../io/provenance.ts';
import { resultSourceOf } from '../../io/result-header.ts';
import { presentStateTable } from '../../io/write/present.ts';
import { stripTable } from '../../io/write/strip.ts';
import { pvdEntries, pvdText, type SeriesEntry } from '../../io/write/vtk.ts';
import type { Backend } from '../../simulation/backend.ts';
import { readBlocks } from '../../simulation/blocks.ts';
import { accuracyCountsOf } from '../../simulation/accuracy/diagnose.ts';
import type { Simulation } from '../../simulation/simulation.ts';
import type { Snapshot } from '../../simulation/snapshot.ts';
import { writeFileAtomically, writeFilesAtomically } from '../support/output-file.ts';
import { printStderr } from '../support/output.ts';
import { isNumbered, requireSnapshots, snapshotName, type FileOptions } from './file-options.ts';
import { trailWarning } from './picture.ts';
import type { RunPlan } from './plan.ts';
import type { VideoPlan } from './video.ts';

/** Writes what `--out` and `--strip` ask for. */
export class RunFiles {
  private readonly options: FileOptions;
  private readonly plan: RunPlan;
  /** The entries of each .pvd. */
  private readonly series = new Map<string, SeriesEntry[]>();
  private readonly baseProvenance: Provenance;

  private constructor(options: FileOptions, plan: RunPlan, baseProvenance: Provenance) {
    this.options = options;
    this.plan = plan;
    this.baseProvenance = baseProvenance;
  }

  static async open(
    options: FileOptions,
    plan: RunPlan,
    backend: Backend,
    video?: VideoPlan,
  ): Promise<RunFiles> {
    requireSnapshots(options, plan.firstStep, plan.lastStep);
    const warning = trailWarning(options, plan, video?.stepsPerFrame);
    if (warning) printStderr(`warning: ${warning}`);
    return new RunFiles(options, plan, await provenanceOf(resultSourceOf(backend), plan.scene, plan.inputs));
  }

  provenance(details: object = {}): Provenance {
    const { scene, ...header } = this.baseProvenance;
    return { ...header, ...details, scene };
  }

  async writeStrip(): Promise<void> {
    const { strip } = this.options;
    if (strip !== undefined)
      await writeFilesAtomically(exportFiles(strip, stripTable(this.plan.scene), this.baseProvenance));
  }

  /**
   * Writes the current state to every `--out`. `png` is its picture, if one is wanted, and `onProgress` is called for
   * each block read.
   */
  async writeState(
    simulation: Simulation,
    png: Uint8Array<ArrayBuffer> | undefined,
    onProgress: (fraction: number, note: string) => void,
  ): Promise<void> {
    const { out = [] } = this.options;
    if (out.length === 0) return;
    const { scene, count, steps, time } = simulation;
    const provenance = this.provenance({ steps, time, ...(await accuracyCountsOf(simulation)) });
    const filesOf = async (name: string): Promise<ExportedFile[]> => {
      if (extensionOf(name) === '.png') return [{ name, chunks: pngWithProvenance(png!, provenance) }];
      async function* blocks(): AsyncGenerator<Snapshot> {
        for await (const block of readBlocks(simulation)) {
          onProgress(block.firstId / count, `Writing ${name}`);
          yield block;
        }
      }
      return exportFiles(name, await presentStateTable({ scene, count, blocks }), provenance);
    };
    for (const name of new Set(out.map((path) => this.nameAt(path, steps))))
      await writeFilesAtomically(await filesOf(name));
    for (const path of out.filter((each) => extensionOf(each) === '.pvd'))
      this.entriesOf(path, time).push({ time, file: basename(this.nameAt(path, steps)) });
  }

  /** Writes each .pvd, listing the snapshots so far. */
  async writeSeries(): Promise<void> {
    for (const [path, entries] of this.series)
      await writeFileAtomically(path, [pvdText(entries, this.baseProvenance)]);
  }

  private nameAt(path: string, steps: number): string {
    return isNumbered(path, this.options) ? snapshotName(path, steps, this.plan.lastStep) : path;
  }

  /** A resumed run keeps the entries of an existing .pvd that are earlier than its own. */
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
