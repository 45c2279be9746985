import { InputError, messageOf } from '../../../core/errors.ts';
import type { TaskOptions } from '../../../core/task.ts';
import type { Session } from '../../session.ts';
import { byId } from '../../ui/dom.ts';
import { setStatus } from '../../ui/forms.ts';
import { inPanelWords } from '../../ui/wording.ts';

/** One tab's progress bar, status line and Cancel button. Starting a job cancels the one before. */
export class JobStatus {
  private readonly tab: string;
  private readonly session: Session;
  private running: AbortController | undefined;
  /** What the last job found, while the status line is for that. It is withheld from a result that is out of date. */
  private outcome: string | undefined;
  private isStale = false;

  constructor(tab: string, session: Session) {
    [this.tab, this.session] = [tab, session];
    byId(`${tab}-cancel`).addEventListener('click', () => this.running?.abort());
  }

  /** Cancels the job without showing a message. */
  cancelSilently(): void {
    this.start('', async () => '');
  }

  setStatus(message: string, isProblem = false): void {
    this.outcome = undefined;
    setStatus(
      `${this.tab}-status`,
      isProblem ? inPanelWords(message, this.session.scene) : message,
      isProblem,
    );
  }

  setStale(isStale: boolean): void {
    this.isStale = isStale;
    if (this.outcome !== undefined) setStatus(`${this.tab}-status`, isStale ? '' : this.outcome);
  }

  /** Says something about the result as it is now. */
  setOutcome(message: string): void {
    this.outcome = message;
    this.setStale(this.isStale);
  }

  /** Starts a job. `work` returns the status to show when it has finished. */
  start(label: string, work: (options: TaskOptions) => Promise<string>): void {
    this.running?.abort();
    const running = (this.running = new AbortController());
    const bar = byId<HTMLProgressElement>(`${this.tab}-progress`);
    const show = (busy: boolean, message: string, isProblem = false): void => {
      if (this.running !== running) return;
      this.setStatus(message, isProblem);
      bar.value = 0;
      bar.hidden = byId(`${this.tab}-cancel`).hidden = !busy;
    };
    show(true, label);
    work({ signal: running.signal, onProgress: (fraction) => (bar.value = fraction) }).then(
      (message) => {
        show(false, '');
        if (this.running === running) this.setOutcome(message);
      },
      (error: unknown) =>
        show(
          false,
          running.signal.aborted
            ? 'Cancelled. The results so far are still shown.'
            : error instanceof InputError
              ? error.message
              : `Not finished. ${messageOf(error)}`,
          !running.signal.aborted,
        ),
    );
  }
}
