import { historyFigure } from '../../figures/history-figure.ts';
import { historyCsv } from '../../io/history-file.ts';
import { provenanceOf, svgWithProvenance } from '../../io/provenance.ts';
import { ENERGY_NOTE, type History } from '../../lab/history.ts';
import { download } from '../export/sink.ts';
import { byId } from '../ui/dom.ts';
import { input } from '../ui/forms.ts';
import { reportErrors } from '../ui/notices.ts';
import type { JobRunner } from './job-runner.ts';
import { JobStatus } from './job-status.ts';
import { downloadCsv, showSvg, showWarnings } from './results.ts';
import type { StudiedScene } from './studied-scene.ts';

/** The default number of flights for each kind of adapter, which takes a few seconds. */
const DEFAULT_LAUNCHES = { hardware: 200_000, software: 2000, cpu: 100 };
const PANEL_HEIGHT = 200;

export class HistoryTab {
  private readonly studied: StudiedScene;
  private readonly jobs: JobRunner;
  private readonly status = new JobStatus('history');
  private history: History | undefined;

  constructor(studied: StudiedScene, jobs: JobRunner) {
    this.studied = studied;
    this.jobs = jobs;
    input('history-launches').value = String(DEFAULT_LAUNCHES[studied.session.engine.kind]);
    byId('history-form').addEventListener('submit', (event) => {
      event.preventDefault();
      this.run();
    });
    new ResizeObserver(() => this.draw()).observe(byId('history-form'));
    const files = {
      csv: (history: History) =>
        downloadCsv('history.csv', [historyCsv(history)], provenanceOf(studied.source, history.scene)),
      svg: async (history: History) =>
        download({
          name: 'history.svg',
          chunks: [
            svgWithProvenance(historyFigure(history), await provenanceOf(studied.source, history.scene)),
          ],
        }),
    };
    for (const [extension, write] of Object.entries(files))
      byId(`history-${extension}`).addEventListener('click', () => reportErrors(write(this.history!)));
  }

  /** Discards the results, after another scene has been opened. */
  clear(): void {
    this.status.cancelSilently();
    this.history = undefined;
    for (const id of ['history-plot', 'history-warnings']) byId(id).replaceChildren();
    byId('history-files').hidden = true;
  }

  run(): void {
    this.status.start('Flying…', async (options) => {
      await this.jobs.run('history', [this.studied.withTotal('history-launches')], options, (history) => {
        this.history = history;
        showWarnings('history-warnings', history.warnings);
        byId('history-files').hidden = false;
        this.draw();
      });
      return ENERGY_NOTE;
    });
  }

  private draw(): void {
    const width = byId('history-form').clientWidth;
    if (this.history && width > 0)
      showSvg(byId('history-plot'), historyFigure(this.history, width, PANEL_HEIGHT));
  }
}
