import { messageOf } from '../../core/errors.ts';
import { byId, textElement } from './dom.ts';

/** Each topic shows at most one notice. Its name is also the notice's CSS class. */
export type Topic =
  | 'adapter'
  | 'software'
  | 'count'
  | 'warning'
  | 'problem'
  | 'failure'
  | 'link'
  | 'aim'
  | 'file';

const shown = new Map<Topic, HTMLElement>();

/** Shows a notice in place of the topic's last one. Empty text only removes that. */
export function notify(topic: Topic, text = ''): void {
  if (shown.get(topic)?.textContent === text) return;
  shown.get(topic)?.remove();
  shown.delete(topic);
  if (!text) return;
  const notice = textElement('p', text, topic);
  const dismiss = Object.assign(document.createElement('button'), { ariaLabel: 'Dismiss' });
  dismiss.addEventListener('click', () => {
    notice.hidden = true;
    // These two topics are sent again on every change, so their text is remembered to keep them dismissed.
    if (topic !== 'software' && topic !== 'warning') notify(topic);
    byId('stage').focus();
  });
  notice.prepend(dismiss);
  shown.set(topic, byId('notices').appendChild(notice));
}

/** Shows the error if a user action fails, and clears the last such error if it succeeds. */
export function reportErrors(work: Promise<unknown>): void {
  work.then(
    () => notify('problem'),
    (error: unknown) => notify('problem', messageOf(error)),
  );
}
