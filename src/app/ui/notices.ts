import { messageOf } from '../../core/errors.ts';
import { byId, textElement } from './dom.ts';

/** A topic shows at most one notice, and doubles as its CSS class. */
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

/** Empty text clears the topic. */
export function notify(topic: Topic, text = ''): void {
  if (shown.get(topic)?.textContent === text) return;
  shown.get(topic)?.remove();
  shown.delete(topic);
  if (!text) return;
  const notice = textElement('p', text, topic);
  const dismiss = Object.assign(document.createElement('button'), { ariaLabel: 'Dismiss' });
  dismiss.addEventListener('click', () => {
    notice.hidden = true;
    // The adapter's notice and warnings come again with every change. The others answer what the user does.
    if (topic !== 'software' && topic !== 'warning') notify(topic);
    byId('stage').focus();
  });
  notice.prepend(dismiss);
  shown.set(topic, byId('notices').appendChild(notice));
}

/** For what the user just asked for: shows why it failed, or clears the last such message. */
export function attempt(work: Promise<unknown>): void {
  work.then(
    () => notify('problem'),
    (error: unknown) => notify('problem', messageOf(error)),
  );
}
