import { cached } from '../../../core/cache.ts';
import type { TaskOptions } from '../../../core/task.ts';
import { MAP_COLOURINGS, renderMap, type MapColouring, type MapImage } from '../../../figures/map-figure.ts';
import { mapCsv, mapJson, type MapResult } from '../../../io/map-file.ts';
import { provenanceOf, sidecarOf, withLongListsHashed, type Provenance } from '../../../io/provenance.ts';
import type { Result } from '../../../io/study/results.ts';
import type { Settings, Study } from '../../../io/study/study.ts';
import { changesBetween } from '../../../lab/changes.ts';
import { describeBasins, describeMissingStarts } from '../../../lab/map/basins.ts';
import { mapWarnings, summarizeMap, type MapSummary } from '../../../lab/map/map.ts';
import {
  fixedLaunchKeys,
  gridOf,
  MAX_MAP_SIZE,
  planMap,
  valueAlong,
  type MapPlan,
} from '../../../lab/map/plan.ts';
import { parameterOf, type Parameter } from '../../../lab/parameter.ts';
import type { Axis } from '../../../lab/ranges.ts';
import { eventShares, overall, percent, summarize } from '../../../lab/statistics.ts';
import { hasFlights } from '../../../scene/bodies/index.ts';
import { withRecord } from '../../../scene/edit.ts';
import type { Scene } from '../../../scene/schema.ts';
import { FATES } from '../../../simulation/fates.ts';
import type { EnsembleStatistics } from '../../../simulation/statistics.ts';
import type { Engine } from '../../engine/engine.ts';
import { byId, textElement } from '../../ui/dom.ts';
import { readNumber } from '../../ui/forms.ts';
import { describeAxis, describeField, rounded } from '../captions.ts';
import { connectDownloads, pngFile } from '../downloads.ts';
import { emptyElements, showConvergence, showImage, showWarnings } from '../results.ts';
import { listenToMap, type MapPoint } from './map-input.ts';
import { ParameterPicker } from './parameter-picker.ts';
import { CHECKING_LABEL, StudyTab, type Job, type TabContext } from './study-tab.ts';

/** The default map size for each kind of adapter. It takes up to ten seconds, and a coarse map appears much sooner. */
const DEFAULT_SIZES = { hardware: 512, software: 128, cpu: 32 };

function colouringSelect(): HTMLSelectElement {
  return byId<HTMLSelectElement>('map-colouring');
}

/** The exponent makes a flight several times as dear, so it is recorded only to be shown. */
function colourSettings(): Pick<Settings<'map'>, 'colouring' | 'lyapunov'> {
  const colouring = colouringSelect().value;
  return { colouring, lyapunov: colouring === 'lyapunov' || undefined };
}

function planOf(study: Study<'map'>): MapPlan {
  const [{ scene }, { x, y, size, lyapunov }] = [study, study.settings];
  const plain: Scene = { ...scene, records: undefined, view: { ...scene.view, colorBy: 'fate' } };
  return cached(study, 'plan', () => planMap(lyapunov ? withRecord(plain, 'lyapunov') : plain, x, y, size));
}

function describeShares({ scene }: MapPlan, statistics: EnsembleStatistics): string {
  const { shares } = summarize(overall(statistics));
  const { events = {} } = eventShares(overall(statistics), scene);
  const fates = FATES.filter((fate) => fate !== 'invalid' || shares.invalid.value > 0).map(
    (fate) => [fate, shares[fate]] as const,
  );
  return [...fates, ...Object.entries(events)]
    .map(([name, { value }]) => `${percent(value)} ${name}`)
    .join(', ');
}

function describeLaunch(plan: MapPlan): string {
  const fixed = fixedLaunchKeys(plan).map((key) => describeField(plan.scene, ['bodies', 0, key]));
  return fixed.length > 0 ? `Every flight has ${fixed.join(', ')}` : '';
}

/** The part of an axis between two fractions of it. Its ends have three digits of the new range, to stay readable. */
function narrowed({ path, from, to }: Axis, one: number, other: number): Axis {
  const unit = 10 ** (Math.floor(Math.log10(Math.abs((to - from) * (other - one)))) - 2);
  const valueAt = (fraction: number): number =>
    Number((Math.round((from + fraction * (to - from)) / unit) * unit).toPrecision(12));
  return { path, from: valueAt(Math.min(one, other)), to: valueAt(Math.max(one, other)) };
}

export class MapTab extends StudyTab<'map'> {
  private readonly axes = [new ParameterPicker('map-x'), new ParameterPicker('map-y')] as const;
  /** While the map is coarse, each flight fills a square of this many pixels a side. */
  private stride = 1;
  /** Present once the map has its full resolution. */
  private summary: MapSummary | undefined;

  constructor(context: TabContext) {
    super('map', 'Mapping…', context);
    const sizes = byId<HTMLSelectElement>('map-size');
    for (let size = 32; size <= MAX_MAP_SIZE; size *= 2)
      sizes.append(new Option(`${size} × ${size}`, String(size)));

    byId('map-zoom-out').addEventListener('click', () =>
      this.redraw({ ...this.linkedStudy()?.settings.unzoomed, unzoomed: undefined }),
    );
    colouringSelect().addEventListener('change', () => this.recolour());
    byId('map-check').addEventListener('click', () => this.checkConvergence());
    new ResizeObserver(() => this.draw()).observe(byId('map-figure'));
    listenToMap(byId('map-area'), byId('map-marker'), {
      select: (point) => this.replay(point),
      zoom: (one, other) => this.zoom(one, other),
    });
    connectDownloads('map', {
      csv: async () => [
        { name: 'map.csv', chunks: mapCsv(this.mapResult()) },
        sidecarOf('map.csv', await this.provenance()),
      ],
      json: async () => {
        const { trust } = this.shown!.result;
        const extra = { ...(await this.pageDetails()), trust: trust?.rechecks, doubts: trust?.doubts };
        return [{ name: 'map.json', chunks: mapJson(this.mapResult(), extra) }];
      },
      png: async () => [await pngFile('map.png', this.render(), await this.provenance())],
    });
  }

  protected suggestSizes(adapter: Engine['kind']): void {
    byId<HTMLSelectElement>('map-size').value = String(DEFAULT_SIZES[adapter]);
  }

  protected override resetForm(): void {
    colouringSelect().value = this.liveScene.view.colorBy === 'lyapunov' ? 'lyapunov' : 'fate';
    for (const axis of this.axes) axis.clear();
  }

  protected override refreshForm(): void {
    const scene = this.liveScene;
    const accepts = ({ isInteger, path }: Parameter): boolean =>
      !isInteger &&
      !String(path.at(-2)).endsWith('Spread') &&
      (path[0] !== 'bodies' || hasFlights(scene.bodies[Number(path[1])]!));
    // The parameters that a body draws at random span its starts.
    const drawn = scene.bodies.flatMap((body, index) =>
      'uniformSpread' in body
        ? Object.keys(body.uniformSpread).map((name) => `bodies.${index}.parameters.${name}`)
        : [],
    );
    this.axes[0].update(scene, [...drawn.slice(0, 1), 'azimuthDeg', 'velocities.0.0'], accepts);
    this.axes[1].update(scene, [...drawn.slice(1, 2), 'headingDeg', 'velocities.0.2', 'duration'], accepts);
  }

  protected readForm(): Settings<'map'> {
    const [x, y] = this.axes.map(({ path, range }) => ({ path, ...range })) as [Axis, Axis];
    const last = this.linkedStudy()?.settings;
    // A range that the user has typed is the one to zoom out to.
    const isSameView = last && changesBetween([last.x, last.y], [x, y]).length === 0;
    return {
      x,
      y,
      size: readNumber('map-size'),
      ...colourSettings(),
      unzoomed: isSameView ? last.unzoomed : undefined,
    };
  }

  protected fillForm({ x, y, size, colouring }: Settings<'map'>): void {
    this.axes[0].select(this.liveScene, x);
    this.axes[1].select(this.liveScene, y);
    const sizes = byId<HTMLSelectElement>('map-size');
    if (![...sizes.options].some(({ value }) => value === String(size)))
      sizes.append(new Option(`${size} × ${size}`, String(size)));
    sizes.value = String(size);
    colouringSelect().value = MAP_COLOURINGS.find((each) => each === colouring) ?? 'fate';
  }

  protected jobOf(study: Study<'map'>): Job {
    const plan = planOf(study);
    return {
      scene: gridOf(plan).sceneAt(0, 0),
      settings: [plan.x, plan.y].map(({ path, from, to }) => [path, from, to, plan.size]),
    };
  }

  protected describe({ scene, settings: { x, y, size } }: Study<'map'>): { text: string; paths: string[] } {
    const text = `${size} × ${size} flights, over ${describeAxis(scene, x)} and ${describeAxis(scene, y)}`;
    return { text, paths: [x.path, y.path] };
  }

  protected async compute(study: Study<'map'>, options: TaskOptions, known?: Result<'map'>): Promise<string> {
    const plan = planOf(study);
    const show = (result: Result<'map'>, stride: number, summary: MapSummary | undefined): void => {
      if (this.shown?.study !== study) byId('map-marker').hidden = true;
      [this.stride, this.summary] = [stride, summary];
      this.present(study, result);
    };
    if (known) show(known, 1, summarizeMap(plan, known.outcomes));
    else {
      await this.context.jobs.run('map', [plan], options, ({ outcomes, stride, summary }) =>
        show({ ...this.source, outcomes }, stride, summary),
      );
      await this.keep();
    }
    return 'Click a pixel to replay its flight. Drag a box to zoom.';
  }

  protected draw(): void {
    const { shown, summary } = this;
    byId('map-finished').hidden = !shown || !summary;
    if (!shown) {
      byId('map-area').hidden = true;
      return emptyElements('map-frame', 'map-summary', 'map-warnings', 'map-convergence');
    }
    const [plan, { outcomes, trust }] = [planOf(shown.study), shown.result];
    const lines = summary
      ? [
          describeMissingStarts(plan.size ** 2, summary.statistics),
          describeShares(plan, summary.statistics),
          describeBasins(summary.basins),
        ]
      : [];
    byId('map-summary').replaceChildren(
      ...[describeLaunch(plan), ...lines].filter(Boolean).map((line) => textElement('p', `${line}.`)),
    );
    showWarnings('map-warnings', summary ? mapWarnings(plan, outcomes, summary.statistics) : [], plan.scene);
    showConvergence('map-convergence', trust ? [{ label: '', ...trust }] : [], plan.scene);
    if (byId('map-figure').clientWidth > 0) showImage('map', this.render());
  }

  private render(): MapImage {
    const [{ plan, outcomes }, colouring] = [this.mapResult(), colouringSelect().value as MapColouring];
    return renderMap(plan, outcomes, colouring === 'lyapunov' && !outcomes.lyapunov ? 'fate' : colouring);
  }

  private mapResult(): MapResult {
    const { backend, adapter, outcomes } = this.shown!.result;
    return { backend, adapter, plan: planOf(this.shown!.study), outcomes };
  }

  /** What the page adds to a map's files, so that they open as the map was. */
  private async pageDetails(): Promise<object> {
    const { scene, settings } = this.shown!.study;
    const mappedFrom = { scene: await withLongListsHashed(scene), x: settings.x.path, y: settings.y.path };
    return { colouring: settings.colouring, mappedFrom };
  }

  private async provenance(): Promise<Provenance> {
    const { scene, ...job } = planOf(this.shown!.study);
    return provenanceOf(this.shown!.result, scene, { ...job, ...(await this.pageDetails()) });
  }

  /** Maps the shown map's own scene again, so that a zoom never brings in an edit unasked. */
  private redraw(changes: Partial<Settings<'map'>>): void {
    const study = this.shown?.study;
    if (!study) return;
    const settings = { ...study.settings, size: readNumber('map-size'), ...colourSettings(), ...changes };
    this.fillForm(settings);
    const redrawn = { scene: study.scene, settings };
    this.start(
      () => redrawn,
      async (_, options) => this.compute(redrawn, options, await this.load(redrawn, options)),
    );
  }

  private recolour(): void {
    const { colouring, lyapunov } = colourSettings();
    if (lyapunov && !this.shown) return this.start(() => this.studyFromForm());
    if (lyapunov && !this.shown?.result.outcomes.lyapunov) return this.redraw({});
    for (const study of [this.shown?.study, this.linkedStudy()])
      if (study) study.settings.colouring = colouring;
    this.draw();
    this.saveLink();
  }

  private checkConvergence(): void {
    const { study, result } = this.shown!;
    const check = async (_: unknown, options: TaskOptions): Promise<string> => {
      await this.context.jobs.run('checkMapConvergence', [planOf(study), result.outcomes], options, (trust) =>
        this.present(study, { ...result, trust }),
      );
      await this.keep();
      return 'Checked.';
    };
    this.start(() => study, check, CHECKING_LABEL);
  }

  private zoom(one: MapPoint, other: MapPoint): void {
    if (!this.shown) return;
    const { x, y, unzoomed = { x, y } } = this.shown.study.settings;
    this.redraw({ x: narrowed(x, one.x, other.x), y: narrowed(y, one.y, other.y), unzoomed });
  }

  private replay(point: MapPoint): void {
    if (!this.shown) return;
    const [plan, stride] = [planOf(this.shown.study), this.stride];
    // While the map is coarse, each block of pixels shows the flight at its corner.
    const [column, row] = [point.x, point.y].map(
      (fraction) => stride * Math.floor(Math.min(fraction * plan.size, plan.size - 1) / stride),
    ) as [number, number];
    const coordinateOf = (axis: Axis, at: number): string => {
      const value = valueAlong(axis, plan.size, at);
      // The digits are enough to tell the pixel from its neighbours.
      const digits =
        2 + Math.max(1, Math.ceil(Math.log10(Math.abs((value * plan.size) / (axis.to - axis.from)))));
      return `${parameterOf(plan.scene, axis.path).label} = ${rounded(value, Math.min(digits, 12))}`;
    };
    this.context.replayer.fly(
      () => gridOf(plan).sceneAt(column, row),
      `${coordinateOf(plan.x, column)}, ${coordinateOf(plan.y, row)}`,
    );
  }
}
