import { cached } from '../../../core/cache.ts';
import { messageOf } from '../../../core/errors.ts';
import type { TaskOptions } from '../../../core/task.ts';
import { PANELS, sweepFigure, sweepPanel, type SweepView } from '../../../figures/sweep-figure.ts';
import { provenanceOf, sidecarOf, svgWithProvenance, type Provenance } from '../../../io/provenance.ts';
import type { Result } from '../../../io/study/results.ts';
import { targetSchema, type Settings, type Study } from '../../../io/study/study.ts';
import { sweepCsv, sweepDocument, type SweepResult } from '../../../io/sweep-file.ts';
import { changesBetween } from '../../../lab/changes.ts';
import { passes } from '../../../lab/convergence.ts';
import { parameterOf } from '../../../lab/parameter.ts';
import { requireEnsembleScene } from '../../../lab/run-ensemble.ts';
import { quantitiesOf } from '../../../lab/sweep/quantities.ts';
import { conditionFor, describeSolution, solutionOf, type Target } from '../../../lab/sweep/solve.ts';
import {
  describePoint,
  planSweep,
  pointsOf,
  sweepWarnings,
  withPoint,
  type SweepAxis,
  type SweepPlan,
} from '../../../lab/sweep/sweep.ts';
import { particleCount } from '../../../scene/bodies/index.ts';
import { eventsOf } from '../../../scene/fates.ts';
import type { Engine } from '../../engine/engine.ts';
import { byId, textElement } from '../../ui/dom.ts';
import { input } from '../../ui/forms.ts';
import { counted, describeAxis, rounded } from '../captions.ts';
import { connectDownloads } from '../downloads.ts';
import { emptyElements, showConvergence, showSvg, showWarnings } from '../results.ts';
import { CHECKING_LABEL, StudyTab, withLaunches, type Job, type TabContext } from './study-tab.ts';
import { SweepForm } from './sweep-form.ts';

/** The default sweep size for each kind of adapter, which takes a few seconds. */
const DEFAULT_SIZES = {
  hardware: { values: 41, launches: 40_000 },
  software: { values: 11, launches: 1000 },
  cpu: { values: 11, launches: 100 },
};
/** A running sweep stores its finished values at most this often, in ms. */
const KEEP_INTERVAL_MS = 3000;

function figureSelect(): HTMLSelectElement {
  return byId<HTMLSelectElement>('sweep-panel');
}

function planOf(study: Study<'sweep'>): SweepPlan {
  const { path, values, second, launches } = study.settings;
  return cached(study, 'plan', () =>
    planSweep(withLaunches(study.scene, launches), path, values, false, second),
  );
}

/** Offers the plots of a sweep of one number, or the quantities for a heat map. */
function listFigures({ scene, second }: SweepPlan, wanted = figureSelect().value): void {
  const options = second
    ? Array.from(quantitiesOf(scene), ([name, { label }]) => new Option(label, name))
    : Object.entries(PANELS)
        .filter(([panel]) => panel !== 'events' || eventsOf(scene).length > 0)
        .map(([panel, title]) => new Option(title.replace(/[:,].*/, ''), panel));
  const values = options.map(({ value }) => value);
  figureSelect().replaceChildren(...options);
  figureSelect().value = [wanted, 'events', 'fates', 'escaped'].find((each) => values.includes(each))!;
}

export class SweepTab extends StudyTab<'sweep'> {
  private readonly form = new SweepForm();

  constructor(context: TabContext) {
    super('sweep', 'Sweeping…', context);
    figureSelect().addEventListener('change', () => {
      if (this.shown) this.shown.study.settings.figure = figureSelect().value;
      this.draw();
      this.saveLink();
    });
    new ResizeObserver(() => this.draw()).observe(byId('sweep-plot'));
    byId('solve-form').addEventListener('submit', (event) => {
      event.preventDefault();
      this.start(() => this.studyToSolve(), undefined, 'Solving…');
    });
    byId('sweep-check').addEventListener('click', () =>
      this.start(
        () => this.studyFromForm(),
        (study, options) => this.checkConvergence(study, options),
        CHECKING_LABEL,
      ),
    );
    byId('sweep-plot').addEventListener('click', ({ target }) => this.runPoint(target as Element));
    byId('sweep-plot').addEventListener(
      'keydown',
      ({ key, target }) => key === 'Enter' && this.runPoint(target as Element),
    );
    connectDownloads('sweep', {
      csv: async () => [
        { name: 'sweep.csv', chunks: [sweepCsv(this.sweepResult())] },
        sidecarOf('sweep.csv', await this.provenance()),
      ],
      json: async () => {
        const { solution, trust } = this.shown!.result;
        const text = JSON.stringify({ ...sweepDocument(this.sweepResult()), solution, trust }, null, 2);
        return [{ name: 'sweep.json', chunks: [text] }];
      },
      svg: async () => [
        { name: 'sweep.svg', chunks: [svgWithProvenance(sweepFigure(this.view()), await this.provenance())] },
      ],
    });
  }

  protected suggestSizes(adapter: Engine['kind']): void {
    const { values, launches } = DEFAULT_SIZES[adapter];
    this.form.setHeatMap(false);
    input('sweep-values').value = String(values);
    this.showLaunches('sweep-launches', launches);
  }

  protected override resetForm(): void {
    this.form.clear();
    emptyElements('sweep-panel');
  }

  protected override refreshForm(): void {
    this.form.update(this.liveScene);
  }

  protected readForm(): Settings<'sweep'> {
    const [{ path, values, second, isSpaced }, launches] = [
      this.form.readAxes(),
      this.readLaunches('sweep-launches'),
    ];
    const scene = withLaunches(this.liveScene, launches);
    const { scene: _, ...axes } = planSweep(
      scene,
      path,
      values,
      isSpaced,
      second && { ...second, spaced: isSpaced },
    );
    return { ...axes, launches, figure: figureSelect().value || undefined };
  }

  protected fillForm(settings: Settings<'sweep'>): void {
    this.form.fill(this.liveScene, settings);
    this.showLaunches('sweep-launches', settings.launches);
  }

  /** The swept numbers' values in the live scene play no part, so clicking a point leaves the sweep up to date. */
  protected jobOf({ scene, settings }: Study<'sweep'>): Job {
    const { path, values, second, launches } = settings;
    const first = { value: values[0]!, secondValue: second?.values[0] };
    return {
      scene: requireEnsembleScene(withPoint(withLaunches(scene, launches), settings, first)),
      settings: [path, values, second?.path, second?.values],
    };
  }

  protected describe(study: Study<'sweep'>): { text: string; paths: string[] } {
    const plan = planOf(study);
    const axes: SweepAxis[] = plan.second ? [plan, plan.second] : [plan];
    const ranges = axes.map(({ path, values }) => {
      const range = describeAxis(plan.scene, { path, from: Math.min(...values), to: Math.max(...values) });
      return `${counted(values.length, 'value', 'values')} of ${range}`;
    });
    const paths = axes.map(({ path }) => path);
    const launches = counted(particleCount(plan.scene.bodies), 'launch', 'launches');
    const isCountVaried = paths.some((path) => path.endsWith('.count'));
    return { text: `${isCountVaried ? '' : `${launches} at each of `}${ranges.join(' and ')}`, paths };
  }

  protected async compute(
    study: Study<'sweep'>,
    options: TaskOptions,
    known?: Result<'sweep'>,
  ): Promise<string> {
    const [count, { target }] = [pointsOf(planOf(study)).length, study.settings];
    const isSolvedIn = ({ solution }: Result<'sweep'>): boolean =>
      !target || (!!solution && changesBetween(targetSchema.parse(solution), target).length === 0);
    const isComplete = known && known.rows.length >= count && isSolvedIn(known);
    const result = isComplete ? this.adopt(study, known) : await this.sweep(study, options, known);
    if (target && !isSolvedIn(result)) await this.solve(study, target, result, options);
    if (!target) return `${counted(count, 'value', 'values')}. Click one to run it in the live view.`;
    return result.solution!.ranges.length > 0
      ? 'Solved. The values in the green bands meet the target.'
      : 'No value meets the target.';
  }

  protected draw(): void {
    // Downloads are offered only for a finished sweep, since a partial file could be mistaken for a complete one.
    byId('sweep-files').hidden =
      !this.shown || this.shown.result.rows.length < pointsOf(planOf(this.shown.study)).length;
    if (!this.shown)
      return emptyElements('sweep-plot', 'sweep-warnings', 'solve-result', 'sweep-convergence');
    const [view, plot, { solution, trust = [] }] = [this.view(), byId('sweep-plot'), this.shown.result];
    const { plan } = view;
    const lines = solution ? describeSolution(solution, parameterOf(plan.scene, plan.path).label) : [];
    byId('solve-result').replaceChildren(...lines.map((line) => textElement('p', line)));
    byId('solve-result').className = solution?.ranges.length ? 'findings good' : 'findings problem';
    showWarnings('sweep-warnings', sweepWarnings(plan, view.rows), plan.scene);
    showConvergence(
      'sweep-convergence',
      trust.map((check) => ({ label: `at ${describePoint(check)}, `, ...check })),
      plan.scene,
    );
    if (plot.clientWidth === 0) return;
    showSvg(plot, sweepPanel(view, figureSelect().value, plot.clientWidth, plot.clientHeight));
    for (const target of plot.querySelectorAll<SVGElement>('[data-value]'))
      Object.assign(target, { tabIndex: 0, role: 'button' });
  }

  private view(): SweepView {
    const { rows, solution, trust } = this.shown!.result;
    return {
      plan: planOf(this.shown!.study),
      rows,
      solution,
      flagged: trust?.filter((check) => !passes(check)),
    };
  }

  private sweepResult(): SweepResult {
    const [plan, { backend, adapter, rows }] = [planOf(this.shown!.study), this.shown!.result];
    return {
      backend,
      adapter,
      plan,
      rows: plan.second ? rows : rows.toSorted((one, other) => one.value - other.value),
    };
  }

  private provenance(): Promise<Provenance> {
    const { study, result } = this.shown!;
    const { scene, ...job } = planOf(study);
    return provenanceOf(result, scene, { ...job, target: study.settings.target });
  }

  private studyToSolve(): Study<'sweep'> {
    const target = this.form.readTarget();
    conditionFor(target, this.liveScene);
    const { scene, settings } = this.studyFromForm();
    return { scene, settings: { ...settings, target, figure: 'fates' } };
  }

  /** Shows a result under its study, which takes the target that the result was solved for unless it has its own. */
  private adopt(study: Study<'sweep'>, result: Result<'sweep'>): Result<'sweep'> {
    study.settings.target ??= result.solution && targetSchema.parse(result.solution);
    listFigures(planOf(study), study.settings.figure);
    this.present(study, result);
    return result;
  }

  /** Runs the values that are not known yet, so a cancelled sweep resumes. */
  private async sweep(
    study: Study<'sweep'>,
    options: TaskOptions,
    known = this.isShown(study) ? this.shown!.result : undefined,
  ): Promise<Result<'sweep'>> {
    const [plan, { source }] = [planOf(study), this];
    // Further work needs histograms, and one result must come from one adapter.
    const canResume = known?.adapter === source.adapter && known.rows.every(({ summary }) => !summary);
    const result = this.adopt(study, canResume ? known : { ...source, rows: [] });
    let keptAt = performance.now();
    try {
      await this.context.jobs.run(
        'sweep',
        [plan, Math.min(result.rows.length, pointsOf(plan).length)],
        options,
        (row) => {
          result.rows.push(row);
          this.draw();
          if (performance.now() - keptAt < KEEP_INTERVAL_MS) return;
          keptAt = performance.now();
          void this.keep();
        },
      );
    } finally {
      if (this.shown?.result === result && result.rows.length > 0) await this.keep();
    }
    options.signal?.throwIfAborted();
    return result;
  }

  private async solve(
    study: Study<'sweep'>,
    target: Target,
    result: Result<'sweep'>,
    options: TaskOptions,
  ): Promise<void> {
    const plan = planOf(study);
    result.rows.length = plan.values.length;
    result.solution = undefined;
    // The check of an earlier bisection's values goes with them.
    result.trust = result.trust?.filter(({ value }) => plan.values.includes(value));
    this.draw();
    await this.context.jobs.run('bisectCrossings', [plan, result.rows, target], options, (row) => {
      result.rows.push(row);
      this.draw();
    });
    result.solution = solutionOf(result.rows, target, plan.scene);
    this.draw();
    await this.keep();
  }

  private async checkConvergence(study: Study<'sweep'>, options: TaskOptions): Promise<string> {
    const result = await this.sweep(study, options);
    await this.context.jobs.run(
      'checkSweepConvergence',
      [planOf(study), result.rows],
      options,
      (checks) => (result.trust = checks),
    );
    this.draw();
    await this.keep();
    return 'Checked.';
  }

  /** Restarts the live scene with the values of a point that the user has clicked. */
  private runPoint(element: Element): void {
    const values = element.getAttribute('data-value')?.split(',').map(Number);
    if (!values) return;
    const [plan, { session }] = [planOf(this.shown!.study), this.context];
    const settings = values.map(
      (value, axis) =>
        `${parameterOf(plan.scene, (axis ? plan.second! : plan).path).label} = ${rounded(value, 6)}`,
    );
    const run = async (): Promise<void> => {
      await session.edit((scene) =>
        withPoint({ ...scene, view: { ...scene.view, compare: [] } }, plan, {
          value: values[0]!,
          secondValue: values[1],
        }),
      );
      await session.reset();
    };
    run().then(
      () => this.status.setOutcome(`${settings.join(' with ')} is in the live view.`),
      (error: unknown) =>
        this.status.setStatus(
          `${settings.join(' with ')} cannot run in the live view. ${messageOf(error)}`,
          true,
        ),
    );
  }
}
