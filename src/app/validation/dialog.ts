import type { Scene } from '../../scene/schema.ts';
import { byId, textElement } from '../ui/dom.ts';
import type { Session } from '../session.ts';
import type { News } from './worker.ts';

function showNews(news: News): void {
  if ('finding' in news) {
    byId('validation-findings')
      .appendChild(textElement('pre', news.finding, news.passed ? '' : 'failed'))
      .scrollIntoView();
    return;
  }
  byId<HTMLProgressElement>('validation-progress').value = news.share;
  byId('validation-status').textContent = news.status;
}

/** Runs in a worker on a device of its own, so that the page stays responsive and closing stops it at once. */
export function showValidation(session: Session): void {
  const dialog = byId<HTMLDialogElement>('validation');
  if (dialog.open) return;
  const wasPaused = session.paused;
  const open = new AbortController();
  let worker: Worker | undefined;

  const start = (scene: Scene | null): void => {
    worker?.terminate();
    byId('validation-findings').replaceChildren();
    showNews({ share: 0, status: 'Starting…' });
    worker = new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' });
    worker.addEventListener('message', ({ data }: MessageEvent<News>) => showNews(data));
    worker.addEventListener('error', () =>
      showNews({ share: 1, status: 'FAILED: the validation did not start.' }),
    );
    worker.postMessage(scene);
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
