import { InputError, messageOf } from '../../core/errors.ts';
import type { TaskOptions } from '../../core/task.ts';
import { byId } from '../ui/dom.ts';
import { setStatus } from '../ui/forms.ts';

/** One tab's progress bar, status line and Cancel button. Starting a job cancels the one before. */
export class JobStatus {
  private readonly tab: string;
  private running: AbortController | undefined;

  constructor(tab: string) {
    this.tab = tab;
    byId(`${tab}-cancel`).addEventListener('click', () => this.running?.abort());
  }

  /** Cancels the job without showing a message. */
  cancelSilently(): void {
    this.start('', async () => '');
  }

  setStatus(message: string, isProblem = false): void {
    setStatus(`${this.tab}-status`, message, isProblem);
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
      (message) => show(false, message),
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
