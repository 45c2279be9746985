import { cached } from '../../../core/cache.ts';
import type { TaskOptions } from '../../../core/task.ts';
import {
  particleNear,
  renderSection,
  sectionAxesOf,
  type SectionImage,
} from '../../../figures/section-figure.ts';
import type { Axis } from '../../../figures/svg.ts';
import { exportFiles } from '../../../io/export.ts';
import { provenanceOf, type Provenance } from '../../../io/provenance.ts';
import type { Result } from '../../../io/study/results.ts';
import type { Settings, Study } from '../../../io/study/study.ts';
import { sectionTable } from '../../../io/write/section.ts';
import { sectionFormulaOf } from '../../../lab/section/recorder.ts';
import {
  orbitScene,
  projectorOf,
  sectionFormulasOf,
  type SectionFormulas,
  type SectionPoints,
} from '../../../lab/section/section.ts';
import { particleCount } from '../../../scene/bodies/index.ts';
import { parseScene } from '../../../scene/parse.ts';
import type { Scene } from '../../../scene/schema.ts';
import { accuracyWarnings } from '../../../simulation/accuracy/warnings.ts';
import { SAVED_PRECISION } from '../../../simulation/saved-state.ts';
import type { Engine } from '../../engine/engine.ts';
import { byId } from '../../ui/dom.ts';
import { input, readNumber } from '../../ui/forms.ts';
import { counted, rounded } from '../captions.ts';
import { connectDownloads, PICTURE_SIDE, pngFile } from '../downloads.ts';
import { emptyElements, showImage, showWarnings, sideOf } from '../results.ts';
import { listenToMap, type MapPoint } from './map-input.ts';
import { StudyTab, withLaunches, type Job, type TabContext } from './study-tab.ts';

/** A section shows most with few orbits that are followed for long. */
const DEFAULT_ORBITS = { hardware: 1000, software: 300, cpu: 20 };
/** A clicked orbit is flown for about this many of its crossings. */
const REPLAYED_CROSSINGS = 16;
const FORMULA_INPUTS = ['section-surface', 'section-across', 'section-up'];

type Zoom = Settings<'section'>['zoom'];

/** The scene as it is run. Its view has the formulas, so that a file's provenance does too. */
function sceneOf(study: Study<'section'>): Scene {
  const { scene, settings } = study;
  const view = { ...scene.view, section: settings.formulas };
  return cached(study, 'scene', () =>
    parseScene({ ...withLaunches(scene, settings.launches), duration: settings.seconds, view }),
  );
}

/** The input's formula. One with a mistake is underlined, and throws. */
function checkedFormula(field: HTMLInputElement, scene: Scene): string {
  field.ariaInvalid = 'true';
  sectionFormulaOf(field.value, scene, field.labels![0]!.textContent.trim());
  field.ariaInvalid = null;
  return field.value;
}

export class SectionTab extends StudyTab<'section'> {
  private image: SectionImage | undefined;
  /** The orbit that the user has clicked. */
  private chosen: number | undefined;
  private isFinished = false;

  constructor(context: TabContext) {
    super('section', 'Following the orbits…', context);
    byId('section-zoom-out').addEventListener('click', () => {
      this.chosen = undefined;
      this.setZoom(undefined);
    });
    new ResizeObserver(() => this.draw()).observe(byId('section-figure'));
    listenToMap(byId('section-area'), byId('section-marker'), {
      select: (point) => this.fly(point),
      zoom: (one, other) => this.zoom(one, other),
    });
    connectDownloads('section', {
      csv: async () => {
        const { study, result } = this.shown!;
        const precision = SAVED_PRECISION[result.backend as 'gpu' | 'cpu'];
        const table = sectionTable(result.parts, particleCount(sceneOf(study).bodies), precision);
        return exportFiles('section.csv', table, await this.provenance());
      },
      png: async () => [await pngFile('section.png', this.render(PICTURE_SIDE), await this.provenance())],
    });
  }

  protected suggestSizes(adapter: Engine['kind']): void {
    this.showLaunches('section-orbits', DEFAULT_ORBITS[adapter]);
  }

  protected override resetForm(): void {
    const scene = this.liveScene;
    this.fillForm({ formulas: sectionFormulasOf(scene), seconds: scene.duration, launches: 0 });
  }

  protected readForm(): Settings<'section'> {
    return {
      launches: this.readLaunches('section-orbits'),
      seconds: readNumber('section-seconds'),
      formulas: FORMULA_INPUTS.map((id) => checkedFormula(input(id), this.liveScene)) as SectionFormulas,
    };
  }

  protected fillForm({ formulas, launches, seconds }: Settings<'section'>): void {
    for (const [at, value] of formulas.entries())
      Object.assign(input(FORMULA_INPUTS[at]!), { value, ariaInvalid: null });
    this.showLaunches('section-orbits', launches);
    input('section-seconds').value = String(seconds);
  }

  protected jobOf(study: Study<'section'>): Job {
    return { scene: { ...sceneOf(study), records: undefined }, settings: study.settings.formulas[0] };
  }

  protected describe(study: Study<'section'>): { text: string; paths: string[] } {
    const { formulas, seconds } = study.settings;
    const orbits = counted(particleCount(sceneOf(study).bodies), 'orbit', 'orbits');
    return {
      text: `${orbits} for ${rounded(seconds)} s, where ${formulas[0]} rises through 0`,
      paths: ['duration'],
    };
  }

  protected async compute(
    study: Study<'section'>,
    options: TaskOptions,
    known?: Result<'section'>,
  ): Promise<string> {
    let result = known ?? { ...this.source, parts: [], time: 0, stepTooLong: 0, roundingLoss: 0 };
    const show = (isFinished: boolean): void => {
      if (this.shown?.study !== study) {
        this.chosen = undefined;
        byId('section-marker').hidden = true;
      }
      this.isFinished = isFinished;
      this.present(study, result);
    };
    if (!known) {
      const job: [Scene, SectionFormulas] = [sceneOf(study), study.settings.formulas];
      await this.context.jobs.run('section', job, options, ({ parts, points, ...progress }) => {
        for (const [at, part] of parts.entries()) cached(part, 'points', () => points[at]);
        result = { ...result, ...progress, parts: [...result.parts, ...parts] };
        show(false);
      });
    }
    show(true);
    if (!known) await this.keep();
    if (result.parts.length === 0)
      return 'No orbit crossed the section, which counts only a rise through zero.';
    return `Followed for ${rounded(result.time, 3)} s. Click a point to fly its orbit. Drag a box to zoom.`;
  }

  protected draw(): void {
    byId('section-files').hidden = !this.shown || !this.isFinished;
    if (!this.shown) {
      byId('section-area').hidden = true;
      this.image = undefined;
      return emptyElements('section-frame', 'section-warnings');
    }
    const scene = sceneOf(this.shown.study);
    const { stepTooLong, roundingLoss } = this.shown.result;
    const warnings = accuracyWarnings(
      scene,
      { stepTooLong, roundingLoss },
      particleCount(scene.bodies),
      'flights',
    );
    showWarnings('section-warnings', warnings, scene);
    if (byId('section-figure').clientWidth === 0) return;
    this.image = this.render(sideOf('section'));
    showImage('section', this.image);
  }

  private points(): SectionPoints[] {
    const { study, result } = this.shown!;
    const project = cached(study, 'projector', () => projectorOf(sceneOf(study), study.settings.formulas));
    return result.parts.map((part) => cached(part, 'points', () => project(part)));
  }

  private render(side: number): SectionImage {
    const [points, { formulas, zoom }] = [this.points(), this.shown!.study.settings];
    const zoomed = zoom?.map((range, axis) => ({ ...range, label: formulas[axis + 1]! })) as
      | [Axis, Axis]
      | undefined;
    return renderSection(points, formulas, zoomed ?? sectionAxesOf(points, formulas), side, this.chosen);
  }

  private provenance(): Promise<Provenance> {
    const { study, result } = this.shown!;
    return provenanceOf(result, sceneOf(study), { time: result.time, section: study.settings.formulas[0] });
  }

  private setZoom(zoom: Zoom): void {
    if (!this.shown) return;
    this.shown.study.settings.zoom = zoom;
    byId('section-marker').hidden = true;
    this.draw();
    this.saveLink();
  }

  private zoom(one: MapPoint, other: MapPoint): void {
    const ranges = this.image?.axes.map(({ from, to }, index) => {
      const ends = [one, other].map((point) => from + (to - from) * (index ? point.y : point.x));
      return { from: Math.min(...ends), to: Math.max(...ends) };
    });
    this.setZoom(ranges as Zoom);
  }

  private fly(point: MapPoint): void {
    const chosen = this.image && particleNear(this.image, point);
    if (chosen === undefined) return;
    const { study, result } = this.shown!;
    const crossings = this.points().reduce(
      (sum, { id }) => sum + id.filter((each) => each === chosen).length,
      0,
    );
    const seconds = result.time * Math.min(1, REPLAYED_CROSSINGS / crossings);
    this.chosen = chosen;
    this.draw();
    this.context.replayer.fly(() => orbitScene(sceneOf(study), chosen, seconds), `Orbit ${chosen}`);
  }
}
