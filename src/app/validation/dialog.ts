import { messageOf } from '../../core/errors.ts';
import type { Scene } from '../../scene/schema.ts';
import { byId, textElement } from '../ui/dom.ts';
import type { Session } from '../session.ts';
import { WorkerClient } from '../worker-client.ts';
import type { ValidationCallbacks, ValidationWorkerApi } from './worker.ts';

function showProgress(fraction: number, status: string): void {
  byId<HTMLProgressElement>('validation-progress').value = fraction;
  byId('validation-status').textContent = status;
}

function showFinding(text: string, passed: boolean): void {
  byId('validation-findings')
    .appendChild(textElement('pre', text, passed ? '' : 'failed'))
    .scrollIntoView();
}

/** Runs in a worker on a device of its own, so that the page stays responsive and closing stops it at once. */
export function showValidation(session: Session): void {
  const dialog = byId<HTMLDialogElement>('validation');
  if (dialog.open) return;
  const wasPaused = session.paused;
  const open = new AbortController();
  let worker: WorkerClient<ValidationWorkerApi> | undefined;

  const start = (scene: Scene | null): void => {
    worker?.terminate();
    byId('validation-findings').replaceChildren();
    showProgress(0, 'Starting…');
    worker = new WorkerClient<ValidationWorkerApi>(
      new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' }),
      'the validation did not start.',
      { onProgress: showProgress, onFinding: showFinding } satisfies ValidationCallbacks,
    );
    worker
      .call((validation) => validation.run(scene))
      .then(
        (verdict) => showProgress(1, verdict),
        (error: unknown) => showProgress(1, `FAILED: ${messageOf(error)}`),
      );
  };
  const close = (): void => {
    worker?.terminate();
    open.abort();
    session.setPaused(wasPaused);
  };
  byId('validate-suite').addEventListener('click', () => start(null), open);
  byId('validate-scene').addEventListener('click', () => start(session.scene), open);
  dialog.addEventListener('close', close, open);

  session.setPaused(true);
  dialog.showModal();
  start(null);
}
