import { exportFiles, extensionOf } from '../../io/export.ts';
import { pngWithProvenance, type Provenance } from '../../io/provenance.ts';
import { sectionTable } from '../../io/write/section.ts';
import { renderSection, sectionAxesOf } from '../../figures/section-figure.ts';
import { recordSection, sectionFormulaOf } from '../../lab/section/recorder.ts';
import { projectorOf, sectionFormulasOf, type SectionFormulas } from '../../lab/section/section.ts';
import type { Observables } from '../../scene/formula/observable.ts';
import { LIMITS } from '../../scene/limits.ts';
import type { Scene } from '../../scene/schema.ts';
import type { Backend } from '../../simulation/backend.ts';
import { SAVED_PRECISION } from '../../simulation/saved-state.ts';
import { CROSSING_WIDTH, type SectionRecorder } from '../../simulation/section.ts';
import type { Simulation } from '../../simulation/simulation.ts';
import { writeFileAtomically, writeFilesAtomically } from '../support/output-file.ts';
import { printStderr } from '../support/output.ts';

const PICTURE_SIDE = 1024;

/** Collects the crossings of `--section`, and writes them to each `--section-out`. */
export class SectionFiles {
  private readonly paths: readonly string[];
  private readonly formulas: SectionFormulas;
  private readonly surface: Observables;
  private readonly project: ReturnType<typeof projectorOf> | undefined;
  private readonly parts: Float64Array[] = [];
  private rows = 0;
  /** The time from which rows have been left out, in s. */
  private fullAt: number | undefined;

  /** It throws if a formula has a mistake. */
  constructor(scene: Scene, formula: string, paths: readonly string[]) {
    this.paths = paths;
    this.formulas = sectionFormulasOf(scene).with(0, formula) as SectionFormulas;
    this.surface = sectionFormulaOf(formula, scene, '--section');
    this.project = paths.some((path) => extensionOf(path) === '.png')
      ? projectorOf(scene, this.formulas)
      : undefined;
  }

  record(backend: Backend, simulation: Simulation): Promise<SectionRecorder> {
    return recordSection(backend, simulation, this.surface, (rows) => {
      this.rows += rows.length / CROSSING_WIDTH;
      if (this.rows <= LIMITS.sectionRows) this.parts.push(rows);
      else this.fullAt ??= simulation.time;
    });
  }

  async write(
    { kind }: Backend,
    { count }: Simulation,
    provenanceWith: (details: object) => Provenance,
  ): Promise<void> {
    const { parts, formulas, fullAt } = this;
    const provenance = provenanceWith({ section: formulas[0], sectionCompleteUntil: fullAt });
    if (fullAt !== undefined)
      printStderr(
        `warning: the section has ${this.rows} crossings, and a file may have ${LIMITS.sectionRows}. It is complete only until ${fullAt} s. Take fewer particles, or --checkpoint and --resume.`,
      );
    if (this.rows === 0)
      printStderr('warning: no particle crossed the section, which counts only a rise through zero.');
    for (const path of this.paths) {
      if (extensionOf(path) !== '.png') {
        await writeFilesAtomically(
          exportFiles(path, sectionTable(parts, count, SAVED_PRECISION[kind]), provenance),
        );
        continue;
      }
      const points = parts.map(this.project!);
      const { mapPng } = await import('../../node/map-png.ts');
      const png = await mapPng(
        renderSection(points, formulas, sectionAxesOf(points, formulas), PICTURE_SIDE),
      );
      await writeFileAtomically(path, pngWithProvenance(new Uint8Array(png), provenance));
    }
  }
}
