import { messageOf } from '../../core/errors.ts';
import { mapAxesSvg, mapLayout, renderMap, type MapColouring } from '../../figures/map-figure.ts';
import { mapCsv } from '../../io/map-file.ts';
import { provenanceOf } from '../../io/provenance.ts';
import { describeBasins } from '../../lab/map/basins.ts';
import {
  describeFixedLaunch,
  gridOf,
  MAX_MAP_SIZE,
  planMap,
  valueAlong,
  type MapPlan,
} from '../../lab/map/plan.ts';
import type { Trajectory } from '../../lab/map/replay.ts';
import type { Parameter } from '../../lab/parameter.ts';
import { summarize, overall, percent } from '../../lab/statistics.ts';
import { isLinked } from '../../scene/bodies/index.ts';
import { FATES } from '../../simulation/fates.ts';
import { byId, textElement } from '../ui/dom.ts';
import { numberIn } from '../ui/forms.ts';
import { attempt } from '../ui/notices.ts';
import { Activity, downloadCsv, ParameterChoice, showSvg, showTrust } from './controls.ts';
import type { JobRunner } from './jobs.ts';
import { listenToMap, type Spot } from './map-input.ts';
import type { Subject } from './subject.ts';
import type { MapNews } from './worker.ts';

/** Up to ten seconds' work on each kind of adapter, with a first picture long before. */
const SIZES = { hardware: 512, software: 128, cpu: 32 };

function describeEnd({ fate, fateTime }: Trajectory): string {
  return fate === 'flying' ? 'still flying' : `${fate} after ${fateTime.toFixed(2)} s`;
}

export class MapTab {
  private readonly subject: Subject;
  private readonly jobs: JobRunner;
  private readonly axes = [new ParameterChoice('map-x'), new ParameterChoice('map-y')] as const;
  private readonly activity = new Activity('map');
  private shown: (MapNews & { plan: MapPlan; paths: string[] }) | undefined;
  private replaying: AbortController | undefined;

  constructor(subject: Subject, jobs: JobRunner) {
    this.subject = subject;
    this.jobs = jobs;
    const sizes = byId<HTMLSelectElement>('map-size');
    for (let size = 32; size <= MAX_MAP_SIZE; size *= 2)
      sizes.append(new Option(`${size} × ${size}`, String(size)));
    sizes.value = String(SIZES[subject.session.engine.kind]);

    byId('map-form').addEventListener('submit', (event) => {
      event.preventDefault();
      this.run();
    });
    byId('map-whole').addEventListener('click', () => {
      for (const axis of this.axes) axis.resetRange();
      this.run();
    });
    byId('map-colouring').addEventListener('change', () => this.draw());
    byId('map-trust').addEventListener('click', () => this.recheck());
    byId('map-csv').addEventListener('click', () => {
      const { scene, ...plan } = this.shown!.plan;
      attempt(
        downloadCsv(
          'map.csv',
          mapCsv({ ...subject.origin, ...this.shown! }),
          provenanceOf(subject.origin, scene, plan),
        ),
      );
    });
    new ResizeObserver(() => this.draw()).observe(byId('map-figure'));
    listenToMap(byId('map-area'), byId('map-mark'), {
      choose: (spot) => this.replay(spot),
      zoom: (one, other) => this.zoom(one, other),
    });
  }

  /** For another scene. */
  clear(): void {
    this.activity.drop();
    this.replaying?.abort();
    for (const axis of this.axes) axis.forget();
    this.shown = undefined;
    for (const id of ['map-frame', 'map-figures', 'map-trusted']) byId(id).replaceChildren();
    for (const id of ['map-area', 'map-finished']) byId(id).hidden = true;
  }

  /** For a scene that may have changed. */
  refresh(): void {
    const { scene } = this.subject;
    const accepts = ({ isInteger, path }: Parameter): boolean =>
      !isInteger && !(path[0] === 'bodies' && isLinked(scene.bodies[Number(path[1])]!));
    this.axes[0].offer(scene, ['azimuthDeg', 'velocities.0.0'], accepts);
    this.axes[1].offer(scene, ['headingDeg', 'velocities.0.2', 'duration'], accepts);
  }

  run(): void {
    this.activity.start('Mapping…', async (watch) => {
      const [x, y] = this.axes.map(({ path, range }) => ({ path, ...range }));
      const plan = planMap(this.subject.scene, x!, y!, numberIn('map-size'));
      await this.jobs.run('map', [plan], watch, (news) => {
        if (this.shown?.plan !== plan) byId('map-mark').hidden = true;
        this.shown = { ...news, plan, paths: [x!.path, y!.path] };
        byId('map-trusted').replaceChildren();
        this.draw();
      });
      return 'Click a pixel to replay its flight. Drag a box to zoom.';
    });
  }

  private recheck(): void {
    const { plan, outcomes } = this.shown!;
    this.activity.start('Repeating at half the step and twice the duration…', async (watch) => {
      await this.jobs.run('checkMapConvergence', [plan, outcomes], watch, (rechecks) =>
        showTrust('map-trusted', [{ label: '', rechecks }]),
      );
      return 'Checked.';
    });
  }

  private zoom(one: Spot, other: Spot): void {
    if (!this.shown) return;
    for (const [at, key] of (['x', 'y'] as const).entries()) {
      const { from, to } = this.shown.plan[key];
      // Three digits of the new range are enough, and keep the boxes readable.
      const unit = 10 ** (Math.floor(Math.log10(Math.abs((to - from) * (other[key] - one[key])))) - 2);
      const valueAt = (share: number): number =>
        Number((Math.round((from + share * (to - from)) / unit) * unit).toPrecision(12));
      this.axes[at]!.path = this.shown.paths[at]!;
      this.axes[at]!.range = {
        from: valueAt(Math.min(one[key], other[key])),
        to: valueAt(Math.max(one[key], other[key])),
      };
    }
    this.run();
  }

  private replay(spot: Spot): void {
    if (!this.shown) return;
    const { plan, stride } = this.shown;
    // While the map is coarse, a square shows the flight at its corner.
    const [column, row] = [spot.x, spot.y].map(
      (share) => stride * Math.floor(Math.min(share * plan.size, plan.size - 1) / stride),
    ) as [number, number];
    const place = [valueAlong(plan.x, plan.size, column), valueAlong(plan.y, plan.size, row)].map((value) =>
      Number(value.toPrecision(9)),
    );
    const say = (words: string): void =>
      void (byId('map-replay').textContent = `At ${place.join(', ')}: ${words}`);
    this.replaying?.abort();
    const { signal } = (this.replaying = new AbortController());
    say('flying…');
    this.jobs
      .run('replay', [gridOf(plan).sceneAt(column, row)], { signal }, (flight) => {
        const onGpu = this.subject.origin.backend === 'gpu';
        say(
          onGpu
            ? `${describeEnd(flight.found)} on the GPU (solid), and ${describeEnd(flight.reference)} on the CPU (dashed).`
            : `${describeEnd(flight.reference)}.`,
        );
        this.subject.replay(flight).catch((error: unknown) => say(messageOf(error)));
      })
      .catch((error: unknown) => signal.aborted || say(messageOf(error)));
  }

  private draw(): void {
    const figure = byId('map-figure');
    if (!this.shown || figure.clientWidth === 0) return;
    const { plan, outcomes, figures } = this.shown;
    const image = renderMap(plan, outcomes, byId<HTMLSelectElement>('map-colouring').value as MapColouring);
    const canvas = Object.assign(byId<HTMLCanvasElement>('map-canvas'), {
      width: plan.size,
      height: plan.size,
    });
    canvas.getContext('2d')!.putImageData(new ImageData(image.pixels, plan.size), 0, 0);

    const margins = mapLayout(0);
    const side = Math.min(figure.clientWidth - margins.width, figure.clientHeight - margins.height);
    showSvg(byId('map-frame'), mapAxesSvg(plan, image, side));
    const area = byId('map-area');
    area.hidden = false;
    for (const [key, pixels] of Object.entries(mapLayout(side).box))
      area.style.setProperty(key, `${pixels}px`);

    const shares = figures && summarize(overall(figures.tally)).shares;
    const lines = shares
      ? [
          FATES.slice(0, 3)
            .map((fate) => `${percent(shares[fate].value)} ${fate}`)
            .join(', '),
          describeBasins(figures.basins),
        ]
      : [];
    byId('map-figures').replaceChildren(
      ...[describeFixedLaunch(plan), ...lines].filter(Boolean).map((line) => textElement('p', `${line}.`)),
    );
    byId('map-finished').hidden = !figures;
  }
}
