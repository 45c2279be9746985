import type { TaskOptions } from '../../core/task.ts';
import { PANELS, sweepFigure, sweepPanel, type SweepView } from '../../figures/sweep-figure.ts';
import { provenanceOf, svgWithProvenance, type Provenance } from '../../io/provenance.ts';
import { sweepCsv, sweepDocument, type SweepResult } from '../../io/sweep-file.ts';
import { passes } from '../../lab/convergence.ts';
import { parameterOf } from '../../lab/parameter.ts';
import { evenlySpaced } from '../../lab/ranges.ts';
import { quantitiesOf } from '../../lab/sweep/quantities.ts';
import { conditionFor, describeSolution, solutionOf } from '../../lab/sweep/solve.ts';
import {
  describePoint,
  planSweep,
  pointsOf,
  sweepWarnings,
  withPoint,
  type SweepAxis,
  type SweepPlan,
  type SweepRow,
} from '../../lab/sweep/sweep.ts';
import { isGenerated, particleCount } from '../../scene/bodies/index.ts';
import { withCount } from '../../scene/edit.ts';
import { eventsOf } from '../../scene/fates.ts';
import { download } from '../export/sink.ts';
import { byId, textElement } from '../ui/dom.ts';
import { input, readNumber } from '../ui/forms.ts';
import { reportErrors } from '../ui/notices.ts';
import type { JobRunner } from './job-runner.ts';
import { JobStatus } from './job-status.ts';
import { ParameterPicker } from './parameter-picker.ts';
import { downloadCsv, showConvergence, showSvg, showWarnings } from './results.ts';
import type { StudiedScene } from './studied-scene.ts';

/** The default sweep size for each kind of adapter, which takes a few seconds. */
const DEFAULT_SIZES = {
  hardware: { values: 41, launches: 40_000 },
  software: { values: 11, launches: 1000 },
  cpu: { values: 11, launches: 100 },
};

/** A heat map has the square of this many values. */
const MAX_DEFAULT_SIDE = 11;

interface SweepState extends SweepView {
  /** The rows of the plan's values, followed by those that Solve added by bisection. */
  rows: SweepRow[];
}

/**
 * A key that is equal for sweeps with equal results. It ignores the view and the swept parameter's current value, which
 * clicking a point of the plot changes.
 */
function sweepKey(plan: SweepPlan): string {
  return JSON.stringify({
    ...plan,
    scene: { ...withPoint(plan.scene, plan, pointsOf(plan)[0]!), view: null },
  });
}

function provenanceOfSweep({ plan: { scene, ...plan }, ...source }: SweepResult): Promise<Provenance> {
  return provenanceOf(source, scene, plan);
}

export class SweepTab {
  private readonly studied: StudiedScene;
  private readonly jobs: JobRunner;
  private readonly picker = new ParameterPicker('sweep-path');
  private readonly secondPicker = new ParameterPicker('sweep-second');
  private readonly status = new JobStatus('sweep');
  private state: SweepState | undefined;

  constructor(studied: StudiedScene, jobs: JobRunner) {
    this.studied = studied;
    this.jobs = jobs;
    const { values, launches } = DEFAULT_SIZES[studied.session.engine.kind];
    input('sweep-values').value = String(values);
    input('sweep-launches').value = String(launches);
    input('sweep-two').addEventListener('change', () => {
      const { checked } = input('sweep-two');
      byId('sweep-second-row').hidden = !checked;
      byId('solve-form').hidden = checked;
      if (checked && Number(input('sweep-values').value) > MAX_DEFAULT_SIDE)
        input('sweep-values').value = String(MAX_DEFAULT_SIDE);
    });
    byId('sweep-panel').addEventListener('change', () => this.draw());
    new ResizeObserver(() => this.draw()).observe(byId('sweep-plot'));

    const submit = (id: string, action: () => void): void =>
      byId(id).addEventListener('submit', (event) => {
        event.preventDefault();
        action();
      });
    submit('sweep-form', () => this.run());
    submit('solve-form', () => this.status.start('Solving…', (options) => this.solve(options)));
    byId('sweep-check').addEventListener('click', () =>
      this.status.start('Repeating at half the step and twice the duration…', (options) =>
        this.checkConvergence(options),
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
          chunks: [svgWithProvenance(sweepFigure(this.state!), await provenanceOfSweep(result))],
        }),
    };
    for (const [extension, write] of Object.entries(files)) {
      byId(`sweep-${extension}`).addEventListener('click', () => {
        const { plan, rows } = this.state!;
        reportErrors(
          write({
            ...studied.source,
            plan,
            rows: plan.second ? rows : rows.toSorted((one, other) => one.value - other.value),
          }),
        );
      });
    }
  }

  /** Discards the results, after another scene has been opened. */
  clear(): void {
    this.status.cancelSilently();
    this.picker.clear();
    this.secondPicker.clear();
    byId('sweep-panel').replaceChildren();
    this.state = undefined;
    for (const id of ['sweep-plot', 'sweep-warnings', 'solve-result', 'sweep-convergence'])
      byId(id).replaceChildren();
    byId('sweep-files').hidden = true;
  }

  /** Updates the list of parameters, after the scene may have been edited. */
  refresh(): void {
    const { scene } = this.studied;
    this.picker.update(scene, ['thrust.acceleration', 'mobius.gm', 'acceleration.2', ...scene.view.controls]);
    this.secondPicker.update(scene, ['jumpSpeed', ...scene.view.controls.slice(1), 'duration']);
  }

  run(): void {
    this.status.start('Sweeping…', async (options) => {
      const { plan } = await this.runSweep(options);
      return `${pointsOf(plan).length} values. Click one to run it in the live view.`;
    });
  }

  private planFromForm(): SweepPlan {
    const axisOf = ({ path, range }: ParameterPicker): SweepAxis => ({
      path,
      values: evenlySpaced(range.from, range.to, readNumber('sweep-values')),
    });
    const { path, values } = axisOf(this.picker);
    const second = input('sweep-two').checked ? { ...axisOf(this.secondPicker), spaced: true } : undefined;
    return planSweep(this.studied.withTotal('sweep-launches'), path, values, true, second);
  }

  /** Offers the plots of a sweep of one number, or the quantities for a heat map. */
  private listPanels({ scene, second }: SweepPlan): void {
    const select = byId<HTMLSelectElement>('sweep-panel');
    const options = second
      ? Array.from(quantitiesOf(scene), ([name, { label }]) => new Option(label, name))
      : Object.entries(PANELS)
          .filter(([panel]) => panel !== 'events' || eventsOf(scene).length > 0)
          .map(([panel, title]) => new Option(title.replace(/[:,].*/, ''), panel));
    const [before, values] = [select.value, options.map(({ value }) => value)];
    select.replaceChildren(...options);
    select.value = [before, 'events', 'fates', 'escaped'].find((each) => values.includes(each))!;
  }

  /** Runs the sweep that the form describes. Rows that are already computed are kept, so a cancelled sweep resumes. */
  private async runSweep(options: TaskOptions): Promise<SweepState> {
    const plan = this.planFromForm();
    if (!this.state || sweepKey(this.state.plan) !== sweepKey(plan)) {
      this.state = { plan, rows: [] };
      this.listPanels(plan);
      for (const id of ['sweep-warnings', 'solve-result', 'sweep-convergence']) byId(id).replaceChildren();
      this.draw();
    }
    const { state } = this;
    await this.jobs.run('sweep', [plan, Math.min(state.rows.length, pointsOf(plan).length)], options, (row) =>
      this.add(row),
    );
    return state;
  }

  private async solve(options: TaskOptions): Promise<string> {
    const target = {
      lostAtMost: input('solve-percent').value.trim() ? readNumber('solve-percent') / 100 : undefined,
      where: input('solve-where').value.trim() || undefined,
      flyingIsLost: input('solve-flying').checked,
    };
    conditionFor(target, this.studied.scene);
    const state = await this.runSweep(options);
    state.rows.length = state.plan.values.length;
    state.solution = undefined;
    byId('solve-result').replaceChildren();
    await this.jobs.run('bisectCrossings', [state.plan, state.rows, target], options, (row) => this.add(row));
    state.solution = solutionOf(state.rows, target, state.plan.scene);
    const name = parameterOf(state.plan.scene, state.plan.path).label;
    byId('solve-result').replaceChildren(
      ...describeSolution(state.solution, name).map((line) => textElement('p', line)),
    );
    byId<HTMLSelectElement>('sweep-panel').value = 'fates';
    this.draw();
    const found = state.solution.ranges.length > 0;
    byId('solve-result').className = found ? 'findings good' : 'findings problem';
    return found ? 'Solved. The values in the green bands meet the target.' : 'No value meets the target.';
  }

  private async checkConvergence(options: TaskOptions): Promise<string> {
    const state = await this.runSweep(options);
    await this.jobs.run('checkSweepConvergence', [state.plan, state.rows], options, (checks) => {
      state.flagged = checks.filter((check) => !passes(check));
      showConvergence(
        'sweep-convergence',
        checks.map((check) => ({ label: `at ${describePoint(check)}, `, ...check })),
      );
    });
    this.draw();
    return 'Checked.';
  }

  private add(row: SweepRow): void {
    const { plan, rows } = this.state!;
    rows.push(row);
    showWarnings('sweep-warnings', sweepWarnings(plan, rows));
    this.draw();
  }

  private load(element: Element): void {
    const values = element.getAttribute('data-value')?.split(',').map(Number);
    if (!values) return;
    const { plan } = this.state!;
    const settings = values.map(
      (value, axis) => `${parameterOf(plan.scene, (axis ? plan.second! : plan).path).label} = ${value}`,
    );
    const current = this.studied.withLiveCount();
    const scene = withPoint(current.scene, plan, { value: values[0]!, secondValue: values[1] });
    const asSwept = scene.bodies.some(isGenerated)
      ? withCount(scene, particleCount(plan.scene.bodies))
      : scene;
    const note =
      sweepKey({ ...plan, scene: asSwept }) === sweepKey(plan)
        ? ''
        : ' The scene has changed since this sweep: run it again.';
    reportErrors(this.studied.show({ ...current, scene }));
    this.status.setStatus(`${settings.join(' with ')} is in the live view.${note}`);
  }

  private draw(): void {
    const plot = byId('sweep-plot');
    if (!this.state || plot.clientWidth === 0) return;
    showSvg(
      plot,
      sweepPanel(
        this.state,
        byId<HTMLSelectElement>('sweep-panel').value,
        plot.clientWidth,
        plot.clientHeight,
      ),
    );
    for (const target of plot.querySelectorAll<SVGElement>('[data-value]'))
      Object.assign(target, { tabIndex: 0, role: 'button' });
    // Downloads are offered only for a finished sweep, since a partial file could be mistaken for a complete one.
    byId('sweep-files').hidden = this.state.rows.length < pointsOf(this.state.plan).length;
  }
}
