import type { TaskOptions } from '../../core/task.ts';
import { PANELS, sweepFigure, sweepPanel, type Panel, type SweepView } from '../../figures/sweep-figure.ts';
import { provenanceOf, svgWithProvenance, type Provenance } from '../../io/provenance.ts';
import { sweepCsv, sweepDocument, type SweepResult } from '../../io/sweep-file.ts';
import { parameterOf, withValues } from '../../lab/parameter.ts';
import { evenlySpaced } from '../../lab/ranges.ts';
import { describeSolution, requireTarget, solutionOf } from '../../lab/sweep/solve.ts';
import { planSweep, type SweepPlan, type SweepRow } from '../../lab/sweep/sweep.ts';
import { isGenerated, particleCount } from '../../scene/bodies/index.ts';
import { withCount } from '../../scene/edit.ts';
import { download } from '../files/sink.ts';
import { byId, textElement } from '../ui/dom.ts';
import { input, numberIn } from '../ui/forms.ts';
import { attempt } from '../ui/notices.ts';
import { Activity, downloadCsv, ParameterChoice, showSvg, showTrust } from './controls.ts';
import type { JobRunner } from './jobs.ts';
import type { Subject } from './subject.ts';

/** A few seconds' work on each kind of adapter. */
const SIZES = {
  hardware: { values: 41, launches: 40_000 },
  software: { values: 11, launches: 1000 },
  cpu: { values: 11, launches: 100 },
};

interface Shown extends SweepView {
  /** The plan's own rows come first, and then those that close in on a target. */
  rows: SweepRow[];
}

/** Loading a point changes the varied number and nothing else, which leaves the sweep as it is. */
function identity({ scene, path, values }: SweepPlan): string {
  return JSON.stringify([
    { ...withValues(scene, [parameterOf(scene, path).path, values[0]!]), view: null },
    path,
    values,
  ]);
}

function provenanceOfSweep({ plan: { scene, ...plan }, ...origin }: SweepResult): Promise<Provenance> {
  return provenanceOf(origin, scene, plan);
}

export class SweepTab {
  private readonly subject: Subject;
  private readonly jobs: JobRunner;
  private readonly choice = new ParameterChoice('sweep-path');
  private readonly activity = new Activity('sweep');
  private shown: Shown | undefined;

  constructor(subject: Subject, jobs: JobRunner) {
    this.subject = subject;
    this.jobs = jobs;
    const { values, launches } = SIZES[subject.session.engine.kind];
    input('sweep-values').value = String(values);
    input('sweep-launches').value = String(launches);
    byId('sweep-panel').append(
      ...Object.entries(PANELS).map(([panel, title]) => new Option(title.replace(/[:,].*/, ''), panel)),
    );
    byId('sweep-panel').addEventListener('change', () => this.draw());
    new ResizeObserver(() => this.draw()).observe(byId('sweep-plot'));

    const submit = (id: string, action: () => void): void =>
      byId(id).addEventListener('submit', (event) => {
        event.preventDefault();
        action();
      });
    submit('sweep-form', () => this.run());
    submit('solve-form', () => this.activity.start('Solving…', (watch) => this.solve(watch)));
    byId('sweep-trust').addEventListener('click', () =>
      this.activity.start('Repeating at half the step and twice the duration…', (watch) =>
        this.recheck(watch),
      ),
    );
    byId('sweep-plot').addEventListener('click', ({ target }) => this.load(target as Element));
    byId('sweep-plot').addEventListener(
      'keydown',
      ({ key, target }) => key === 'Enter' && this.load(target as Element),
    );
    const files = {
      csv: (result: SweepResult) => downloadCsv('sweep.csv', [sweepCsv(result)], provenanceOfSweep(result)),
      json: (result: SweepResult) =>
        download({ name: 'sweep.json', chunks: [JSON.stringify(sweepDocument(result), null, 2)] }),
      svg: async (result: SweepResult) =>
        download({
          name: 'sweep.svg',
          chunks: [svgWithProvenance(sweepFigure(this.shown!), await provenanceOfSweep(result))],
        }),
    };
    for (const [ending, write] of Object.entries(files)) {
      byId(`sweep-${ending}`).addEventListener('click', () => {
        const { plan, rows } = this.shown!;
        attempt(
          write({ ...subject.origin, plan, rows: rows.toSorted((one, other) => one.value - other.value) }),
        );
      });
    }
  }

  /** For another scene. */
  clear(): void {
    this.activity.drop();
    this.choice.forget();
    this.shown = undefined;
    for (const id of ['sweep-plot', 'solve-result', 'sweep-trusted']) byId(id).replaceChildren();
    byId('sweep-files').hidden = true;
  }

  /** For a scene that may have changed. */
  refresh(): void {
    this.choice.offer(this.subject.scene, ['thrust.acceleration', 'mobius.gm', 'acceleration.2']);
    input('sweep-launches').disabled = !this.subject.scene.bodies.some(isGenerated);
  }

  run(): void {
    this.activity.start('Sweeping…', async (watch) => {
      const { plan } = await this.swept(watch);
      return `${plan.values.length} values. Click one to see it fly.`;
    });
  }

  private planned(): SweepPlan {
    const { scene } = this.subject;
    const { path, range } = this.choice;
    const values = evenlySpaced(range.from, range.to, numberIn('sweep-values'));
    return planSweep(
      scene.bodies.some(isGenerated) ? withCount(scene, numberIn('sweep-launches')) : scene,
      path,
      values,
      true,
    );
  }

  /** The sweep that the form asks for. What is already there of it is kept, so a cancelled one goes on. */
  private async swept(watch: TaskOptions): Promise<Shown> {
    const plan = this.planned();
    if (!this.shown || identity(this.shown.plan) !== identity(plan)) {
      this.shown = { plan, rows: [] };
      for (const id of ['solve-result', 'sweep-trusted']) byId(id).replaceChildren();
      this.draw();
    }
    const { shown } = this;
    await this.jobs.run('sweep', [plan, Math.min(shown.rows.length, plan.values.length)], watch, (row) =>
      this.add(row),
    );
    return shown;
  }

  private async solve(watch: TaskOptions): Promise<string> {
    const target = requireTarget({
      lostAtMost: numberIn('solve-share') / 100,
      flyingIsLost: input('solve-flying').checked,
    });
    const shown = await this.swept(watch);
    shown.rows.length = shown.plan.values.length;
    shown.solution = undefined;
    byId('solve-result').replaceChildren();
    await this.jobs.run('bisectCrossings', [shown.plan, shown.rows, target], watch, (row) => this.add(row));
    shown.solution = solutionOf(shown.rows, target);
    const name = parameterOf(shown.plan.scene, shown.plan.path).label;
    byId('solve-result').replaceChildren(
      ...describeSolution(shown.solution, name).map((line) => textElement('p', line)),
    );
    byId<HTMLSelectElement>('sweep-panel').value = 'fates';
    this.draw();
    const found = shown.solution.ranges.length > 0;
    byId('solve-result').className = found ? 'findings good' : 'findings problem';
    return found ? 'Solved. The green bands qualify.' : 'No value qualifies.';
  }

  private async recheck(watch: TaskOptions): Promise<string> {
    const shown = await this.swept(watch);
    await this.jobs.run('checkSweepConvergence', [shown.plan, shown.rows], watch, (checks) => {
      shown.flaggedValues = checks
        .filter(({ rechecks }) => rechecks.some(({ moved }) => moved))
        .map(({ value }) => value);
      showTrust(
        'sweep-trusted',
        checks.map(({ value, rechecks }) => ({ label: `at ${value}, `, rechecks })),
      );
    });
    this.draw();
    return 'Checked.';
  }

  private add(row: SweepRow): void {
    this.shown!.rows.push(row);
    this.draw();
  }

  private load(element: Element): void {
    const value = element.getAttribute('data-value');
    if (value === null) return;
    const { plan } = this.shown!;
    const { path, label } = parameterOf(plan.scene, plan.path);
    const kept = this.subject.keep();
    const scene = withValues(kept.scene, [path, Number(value)]);
    const asSwept = scene.bodies.some(isGenerated)
      ? withCount(scene, particleCount(plan.scene.bodies))
      : scene;
    const note =
      identity({ ...plan, scene: asSwept }) === identity(plan)
        ? ''
        : ' The scene has changed since this sweep: run it again.';
    attempt(this.subject.show({ ...kept, scene }));
    this.activity.say(`${label} = ${value} is in the live view.${note}`);
  }

  private draw(): void {
    const plot = byId('sweep-plot');
    if (!this.shown || plot.clientWidth === 0) return;
    showSvg(
      plot,
      sweepPanel(
        this.shown,
        byId<HTMLSelectElement>('sweep-panel').value as Panel,
        plot.clientWidth,
        plot.clientHeight,
      ),
    );
    for (const target of plot.querySelectorAll<SVGElement>('[data-value]'))
      Object.assign(target, { tabIndex: 0, role: 'button' });
    // A file of some of the values would pass for the whole sweep.
    byId('sweep-files').hidden = this.shown.rows.length < this.shown.plan.values.length;
  }
}
