import { messageOf } from '../../core/errors.ts';
import {
  particleNear,
  renderSection,
  sectionAxesOf,
  type SectionImage,
} from '../../figures/section-figure.ts';
import type { Axis } from '../../figures/svg.ts';
import { exportFiles } from '../../io/export.ts';
import { provenanceOf } from '../../io/provenance.ts';
import { sectionTable } from '../../io/write/section.ts';
import { sectionFormulaOf } from '../../lab/section/recorder.ts';
import {
  orbitScene,
  sectionFormulasOf,
  type SectionFormulas,
  type SectionPoints,
} from '../../lab/section/section.ts';
import { particleCount } from '../../scene/bodies/index.ts';
import { parseScene } from '../../scene/parse.ts';
import type { Scene } from '../../scene/schema.ts';
import { accuracyWarnings } from '../../simulation/accuracy/warnings.ts';
import { SAVED_PRECISION } from '../../simulation/saved-state.ts';
import { download } from '../export/sink.ts';
import { byId } from '../ui/dom.ts';
import { input, readNumber } from '../ui/forms.ts';
import { reportErrors } from '../ui/notices.ts';
import type { JobRunner } from './job-runner.ts';
import { JobStatus } from './job-status.ts';
import { listenToMap, type MapPoint } from './map-input.ts';
import type { Replayer } from './replayer.ts';
import { showImage, showWarnings, sideOf } from './results.ts';
import type { StudiedScene } from './studied-scene.ts';

/** A section shows most with few orbits that are followed for long. */
const DEFAULT_ORBITS = { hardware: 1000, software: 300, cpu: 20 };
/** A clicked orbit is flown for about this many of its crossings. */
const REPLAYED_CROSSINGS = 16;
const FORMULA_INPUTS = ['section-surface', 'section-across', 'section-up'];

interface SectionState {
  scene: Scene;
  formulas: SectionFormulas;
  parts: Float64Array[];
  points: SectionPoints[];
  /** The simulated time so far, in s. */
  time: number;
  zoomed?: [Axis, Axis];
  chosen?: number;
  image?: SectionImage;
}

export class SectionTab {
  private readonly studied: StudiedScene;
  private readonly jobs: JobRunner;
  private readonly replayer: Replayer;
  private readonly status = new JobStatus('section');
  private state: SectionState | undefined;

  constructor(studied: StudiedScene, jobs: JobRunner, replayer: Replayer) {
    this.studied = studied;
    this.jobs = jobs;
    this.replayer = replayer;
    input('section-orbits').value = String(DEFAULT_ORBITS[studied.session.engine.kind]);
    this.clear();
    byId('section-form').addEventListener('submit', (event) => {
      event.preventDefault();
      this.run();
    });
    byId('section-zoom-out').addEventListener('click', () =>
      this.change({ zoomed: undefined, chosen: undefined }),
    );
    byId('section-csv').addEventListener('click', () => reportErrors(this.save()));
    new ResizeObserver(() => this.draw()).observe(byId('section-figure'));
    listenToMap(byId('section-area'), byId('section-marker'), {
      select: (point) => this.fly(point),
      zoom: (one, other) => this.zoom(one, other),
    });
  }

  /** Discards the results, and takes the formulas of a scene that has been opened. */
  clear(): void {
    const { scene } = this.studied;
    this.status.cancelSilently();
    this.state = undefined;
    for (const [at, formula] of sectionFormulasOf(scene).entries())
      input(FORMULA_INPUTS[at]!).value = formula;
    input('section-seconds').value = String(scene.duration);
    for (const id of ['section-frame', 'section-warnings']) byId(id).replaceChildren();
    for (const id of ['section-area', 'section-csv']) byId(id).hidden = true;
  }

  run(): void {
    this.status.start('Following the orbits…', async (options) => {
      const scene = parseScene({
        ...this.studied.withTotal('section-orbits'),
        duration: readNumber('section-seconds'),
      });
      const formulas = FORMULA_INPUTS.map((id) => checkedFormula(input(id), scene)) as SectionFormulas;
      const state: SectionState = (this.state = { scene, formulas, parts: [], points: [], time: 0 });
      byId('section-marker').hidden = byId('section-csv').hidden = true;
      await this.jobs.run('section', [scene, formulas], options, ({ parts, points, time, ...counts }) => {
        showWarnings(
          'section-warnings',
          accuracyWarnings(scene, counts, particleCount(scene.bodies), 'flights'),
        );
        this.change({ parts: [...state.parts, ...parts], points: [...state.points, ...points], time });
      });
      byId('section-csv').hidden = false;
      if (state.parts.length === 0)
        return 'No orbit crossed the section, which counts only a rise through zero.';
      return `Followed for ${Number(state.time.toPrecision(3))} s. Click a point to fly its orbit. Drag a box to zoom.`;
    });
  }

  private change(changes: Partial<SectionState>): void {
    if (this.state) Object.assign(this.state, changes);
    this.draw();
  }

  private zoom(one: MapPoint, other: MapPoint): void {
    const zoomed = this.state?.image?.axes.map((axis, index) => {
      const ends = [one, other].map(
        (point) => axis.from + (axis.to - axis.from) * (index ? point.y : point.x),
      );
      return { ...axis, from: Math.min(...ends), to: Math.max(...ends) };
    });
    byId('section-marker').hidden = true;
    this.change({ zoomed: zoomed as SectionState['zoomed'] });
  }

  private fly(point: MapPoint): void {
    const chosen = this.state?.image && particleNear(this.state.image, point);
    if (chosen === undefined) return;
    const { scene, points, time } = this.state!;
    const crossings = points.reduce((sum, { id }) => sum + id.filter((each) => each === chosen).length, 0);
    this.change({ chosen });
    try {
      this.replayer.fly(
        orbitScene(scene, chosen, time * Math.min(1, REPLAYED_CROSSINGS / crossings)),
        `Orbit ${chosen}`,
      );
    } catch (error) {
      byId('map-replay').textContent = messageOf(error);
    }
  }

  private async save(): Promise<void> {
    const { scene, formulas, parts, time } = this.state!;
    const { source } = this.studied;
    const table = sectionTable(
      parts,
      particleCount(scene.bodies),
      SAVED_PRECISION[source.backend as 'gpu' | 'cpu'],
    );
    for (const file of exportFiles(
      'section.csv',
      table,
      await provenanceOf(source, scene, { time, section: formulas[0] }),
    ))
      await download(file);
  }

  private draw(): void {
    const { state } = this;
    if (!state || byId('section-figure').clientWidth === 0) return;
    const { points, formulas, zoomed = sectionAxesOf(points, formulas), chosen } = state;
    state.image = renderSection(points, formulas, zoomed, sideOf('section'), chosen);
    showImage('section', state.image);
  }
}

/** The input's formula. One with a mistake is underlined, and throws. */
function checkedFormula(field: HTMLInputElement, scene: Scene): string {
  field.ariaInvalid = 'true';
  sectionFormulaOf(field.value, scene, field.labels![0]!.textContent.trim());
  field.ariaInvalid = null;
  return field.value;
}
