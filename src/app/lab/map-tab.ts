import { renderMap, type MapColouring } from '../../figures/map-figure.ts';
import { mapCsv } from '../../io/map-file.ts';
import { provenanceOf } from '../../io/provenance.ts';
import { describeBasins, describeMissingStarts } from '../../lab/map/basins.ts';
import { mapWarnings } from '../../lab/map/map.ts';
import {
  describeFixedLaunch,
  gridOf,
  MAX_MAP_SIZE,
  planMap,
  valueAlong,
  type MapPlan,
} from '../../lab/map/plan.ts';
import type { Parameter } from '../../lab/parameter.ts';
import { eventShares, overall, percent, summarize } from '../../lab/statistics.ts';
import { isLinked } from '../../scene/bodies/index.ts';
import { withRecord } from '../../scene/edit.ts';
import type { Scene } from '../../scene/schema.ts';
import { FATES } from '../../simulation/fates.ts';
import type { EnsembleStatistics } from '../../simulation/statistics.ts';
import { byId, textElement } from '../ui/dom.ts';
import { readNumber } from '../ui/forms.ts';
import { reportErrors } from '../ui/notices.ts';
import type { JobRunner } from './job-runner.ts';
import { JobStatus } from './job-status.ts';
import { listenToMap, type MapPoint } from './map-input.ts';
import { ParameterPicker } from './parameter-picker.ts';
import type { Replayer } from './replayer.ts';
import { downloadCsv, showConvergence, showImage, showWarnings } from './results.ts';
import type { StudiedScene } from './studied-scene.ts';
import type { MapUpdate } from './worker.ts';

/** The default map size for each kind of adapter. It takes up to ten seconds, and a coarse map appears much sooner. */
const DEFAULT_SIZES = { hardware: 512, software: 128, cpu: 32 };

function colouring(): MapColouring {
  return byId<HTMLSelectElement>('map-colouring').value as MapColouring;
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

export class MapTab {
  private readonly studied: StudiedScene;
  private readonly jobs: JobRunner;
  private readonly axes = [new ParameterPicker('map-x'), new ParameterPicker('map-y')] as const;
  private readonly status = new JobStatus('map');
  private shownMap: (MapUpdate & { plan: MapPlan; paths: string[] }) | undefined;
  private readonly replayer: Replayer;

  constructor(studied: StudiedScene, jobs: JobRunner, replayer: Replayer) {
    this.replayer = replayer;
    this.studied = studied;
    this.jobs = jobs;
    const sizes = byId<HTMLSelectElement>('map-size');
    for (let size = 32; size <= MAX_MAP_SIZE; size *= 2)
      sizes.append(new Option(`${size} × ${size}`, String(size)));
    sizes.value = String(DEFAULT_SIZES[studied.session.engine.kind]);
    this.clear();

    byId('map-form').addEventListener('submit', (event) => {
      event.preventDefault();
      this.run();
    });
    byId('map-zoom-out').addEventListener('click', () => {
      for (const axis of this.axes) axis.resetRange();
      this.run();
    });
    byId('map-colouring').addEventListener('change', () =>
      colouring() === 'lyapunov' && !this.shownMap?.outcomes.lyapunov ? this.run() : this.draw(),
    );
    byId('map-check').addEventListener('click', () => this.checkConvergence());
    byId('map-csv').addEventListener('click', () => {
      const { scene, ...plan } = this.shownMap!.plan;
      reportErrors(
        downloadCsv(
          'map.csv',
          mapCsv({ ...studied.source, ...this.shownMap! }),
          provenanceOf(studied.source, scene, plan),
        ),
      );
    });
    new ResizeObserver(() => this.draw()).observe(byId('map-figure'));
    listenToMap(byId('map-area'), byId('map-marker'), {
      select: (point) => this.replay(point),
      zoom: (one, other) => this.zoom(one, other),
    });
  }

  /** Discards the results, after another scene has been opened. */
  clear(): void {
    this.status.cancelSilently();
    byId<HTMLSelectElement>('map-colouring').value =
      this.studied.scene.view.colorBy === 'lyapunov' ? 'lyapunov' : 'fate';
    for (const axis of this.axes) axis.clear();
    this.shownMap = undefined;
    for (const id of ['map-frame', 'map-summary', 'map-warnings', 'map-convergence'])
      byId(id).replaceChildren();
    for (const id of ['map-area', 'map-finished']) byId(id).hidden = true;
  }

  /** Updates the lists of parameters, after the scene may have been edited. */
  refresh(): void {
    const { scene } = this.studied;
    const accepts = ({ isInteger, path }: Parameter): boolean =>
      !isInteger &&
      !String(path.at(-2)).endsWith('Spread') &&
      !(path[0] === 'bodies' && isLinked(scene.bodies[Number(path[1])]!));
    // The parameters that a body draws at random span its starts.
    const drawn = scene.bodies.flatMap((body, index) =>
      'uniformSpread' in body
        ? Object.keys(body.uniformSpread).map((name) => `bodies.${index}.parameters.${name}`)
        : [],
    );
    this.axes[0].update(scene, [...drawn.slice(0, 1), 'azimuthDeg', 'velocities.0.0'], accepts);
    this.axes[1].update(scene, [...drawn.slice(1, 2), 'headingDeg', 'velocities.0.2', 'duration'], accepts);
  }

  run(): void {
    this.status.start('Mapping…', async (options) => {
      const [x, y] = this.axes.map(({ path, range }) => ({ path, ...range }));
      // The exponent makes a flight several times as dear, so it is recorded only to be shown.
      const { scene } = this.studied;
      const plain: Scene = { ...scene, records: undefined, view: { ...scene.view, colorBy: 'fate' } };
      const plan = planMap(
        colouring() === 'lyapunov' ? withRecord(plain, 'lyapunov') : plain,
        x!,
        y!,
        readNumber('map-size'),
      );
      await this.jobs.run('map', [plan], options, (update) => {
        if (this.shownMap?.plan !== plan) byId('map-marker').hidden = true;
        this.shownMap = { ...update, plan, paths: [x!.path, y!.path] };
        byId('map-convergence').replaceChildren();
        showWarnings(
          'map-warnings',
          update.summary ? mapWarnings(plan, update.outcomes, update.summary.statistics) : [],
        );
        this.draw();
      });
      return 'Click a pixel to replay its flight. Drag a box to zoom.';
    });
  }

  private checkConvergence(): void {
    const { plan, outcomes } = this.shownMap!;
    this.status.start('Repeating at half the step and twice the duration…', async (options) => {
      await this.jobs.run('checkMapConvergence', [plan, outcomes], options, (check) =>
        showConvergence('map-convergence', [{ label: '', ...check }]),
      );
      return 'Checked.';
    });
  }

  private zoom(one: MapPoint, other: MapPoint): void {
    if (!this.shownMap) return;
    for (const [index, key] of (['x', 'y'] as const).entries()) {
      const { from, to } = this.shownMap.plan[key];
      // Round to three digits of the new range, which keeps the inputs readable.
      const unit = 10 ** (Math.floor(Math.log10(Math.abs((to - from) * (other[key] - one[key])))) - 2);
      const valueAt = (fraction: number): number =>
        Number((Math.round((from + fraction * (to - from)) / unit) * unit).toPrecision(12));
      this.axes[index]!.path = this.shownMap.paths[index]!;
      this.axes[index]!.range = {
        from: valueAt(Math.min(one[key], other[key])),
        to: valueAt(Math.max(one[key], other[key])),
      };
    }
    this.run();
  }

  private replay(point: MapPoint): void {
    if (!this.shownMap) return;
    const { plan, stride } = this.shownMap;
    // While the map is coarse, each block of pixels shows the flight at its corner.
    const [column, row] = [point.x, point.y].map(
      (fraction) => stride * Math.floor(Math.min(fraction * plan.size, plan.size - 1) / stride),
    ) as [number, number];
    const coordinates = [valueAlong(plan.x, plan.size, column), valueAlong(plan.y, plan.size, row)].map(
      (value) => Number(value.toPrecision(9)),
    );
    this.replayer.fly(gridOf(plan).sceneAt(column, row), `At ${coordinates.join(', ')}`);
  }

  private draw(): void {
    const figure = byId('map-figure');
    if (!this.shownMap || figure.clientWidth === 0) return;
    const { plan, outcomes, summary } = this.shownMap;
    showImage(
      'map',
      renderMap(plan, outcomes, colouring() === 'lyapunov' && !outcomes.lyapunov ? 'fate' : colouring()),
    );
    const lines = summary
      ? [
          describeMissingStarts(plan.size ** 2, summary.statistics),
          describeShares(plan, summary.statistics),
          describeBasins(summary.basins),
        ]
      : [];
    byId('map-summary').replaceChildren(
      ...[describeFixedLaunch(plan), ...lines].filter(Boolean).map((line) => textElement('p', `${line}.`)),
    );
    byId('map-finished').hidden = !summary;
  }
}
