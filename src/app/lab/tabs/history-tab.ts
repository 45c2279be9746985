import type { TaskOptions } from '../../../core/task.ts';
import { historyFigure } from '../../../figures/history-figure.ts';
import { historyCsv, historyDocument } from '../../../io/history-file.ts';
import { provenanceOf, sidecarOf, svgWithProvenance, type Provenance } from '../../../io/provenance.ts';
import type { Result } from '../../../io/study/results.ts';
import type { Settings, Study } from '../../../io/study/study.ts';
import { ENERGY_NOTE, requireHistoryScene, type History } from '../../../lab/history.ts';
import { particleCount } from '../../../scene/bodies/index.ts';
import type { Engine } from '../../engine/engine.ts';
import { byId } from '../../ui/dom.ts';
import { counted } from '../captions.ts';
import { connectDownloads } from '../downloads.ts';
import { emptyElements, showSvg, showWarnings } from '../results.ts';
import { StudyTab, withLaunches, type Job, type TabContext } from './study-tab.ts';

/** The default number of flights for each kind of adapter, which takes a few seconds. */
const DEFAULT_LAUNCHES = { hardware: 200_000, software: 2000, cpu: 100 };
const PANEL_HEIGHT = 200;

export class HistoryTab extends StudyTab<'history'> {
  constructor(context: TabContext) {
    super('history', 'Flying…', context);
    new ResizeObserver(() => this.draw()).observe(byId('history-form'));
    const provenance = (): Promise<Provenance> => provenanceOf(this.shown!.result, this.history().scene);
    connectDownloads('history', {
      csv: async () => [
        { name: 'history.csv', chunks: [historyCsv(this.history())] },
        sidecarOf('history.csv', await provenance()),
      ],
      json: async () => [
        {
          name: 'history.json',
          chunks: [JSON.stringify(historyDocument(this.shown!.result, this.history()), null, 2)],
        },
      ],
      svg: async () => [
        {
          name: 'history.svg',
          chunks: [svgWithProvenance(historyFigure(this.history()), await provenance())],
        },
      ],
    });
  }

  protected suggestSizes(adapter: Engine['kind']): void {
    this.fillForm({ launches: DEFAULT_LAUNCHES[adapter] });
  }

  protected readForm(): Settings<'history'> {
    return { launches: this.readLaunches('history-launches') };
  }

  protected fillForm({ launches }: Settings<'history'>): void {
    this.showLaunches('history-launches', launches);
  }

  protected jobOf({ scene, settings }: Study<'history'>): Job {
    return { scene: requireHistoryScene(withLaunches(scene, settings.launches)), settings: {} };
  }

  protected describe(study: Study<'history'>): { text: string; paths: string[] } {
    return { text: counted(particleCount(this.jobOf(study).scene.bodies), 'launch', 'launches'), paths: [] };
  }

  protected async compute(
    study: Study<'history'>,
    options: TaskOptions,
    known?: Result<'history'>,
  ): Promise<string> {
    if (known) this.present(study, known);
    else {
      await this.context.jobs.run('history', [this.jobOf(study).scene], options, ({ rows, warnings }) =>
        this.present(study, { ...this.source, rows, warnings }),
      );
      await this.keep();
    }
    return ENERGY_NOTE;
  }

  protected draw(): void {
    const width = byId('history-form').clientWidth;
    byId('history-files').hidden = !this.shown;
    if (!this.shown) return emptyElements('history-plot', 'history-warnings');
    const history = this.history();
    showWarnings('history-warnings', history.warnings, history.scene);
    if (width > 0)
      showSvg(
        byId('history-plot'),
        historyFigure(history, { width, panelHeight: PANEL_HEIGHT, hasNote: false }),
      );
  }

  private history(): History {
    const { study, result } = this.shown!;
    return {
      scene: this.jobOf(study).scene,
      rows: result.rows,
      warnings: result.warnings as History['warnings'],
    };
  }
}
