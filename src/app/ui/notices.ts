import { messageOf } from '../../core/errors.ts';
import { byId, textElement } from './dom.ts';

/** Each topic shows at most one notice. Its name is also the notice's CSS class. */
export type Topic =
  | 'adapter'
  | 'software'
  | 'count'
  | 'warning'
  | 'accuracy'
  | 'problem'
  | 'failure'
  | 'link'
  | 'replay'
  | 'storage'
  | 'aim'
  | 'flights'
  | 'file';

/** These topics are sent again on every change, so their text is remembered to keep them dismissed. */
const REPEATED_TOPICS: readonly Topic[] = ['software', 'warning', 'accuracy'];

let reword = (text: string): string => text;

/** Sets the function that puts a notice into the panel's words. */
export function rewordNotices(rewording: typeof reword): void {
  reword = rewording;
}

const shown = new Map<Topic, { notice: HTMLElement; text: string }>();

/** Shows a notice in place of the topic's last one. Empty text only removes that. `action` adds a button. */
export function notify(topic: Topic, text = '', action?: { label: string; run: () => void }): void {
  if (shown.get(topic)?.text === text) return;
  shown.get(topic)?.notice.remove();
  shown.delete(topic);
  if (!text) return;
  const notice = textElement('p', reword(text), topic);
  const dismiss = Object.assign(document.createElement('button'), {
    ariaLabel: 'Dismiss',
    className: 'dismiss',
  });
  dismiss.addEventListener('click', () => {
    notice.hidden = true;
    if (!REPEATED_TOPICS.includes(topic)) notify(topic);
    byId('stage').focus();
  });
  notice.prepend(dismiss);
  if (action) {
    notice.appendChild(textElement('button', action.label, 'action')).addEventListener('click', () => {
      action.run();
      byId('stage').focus();
    });
  }
  shown.set(topic, { notice: byId('notices').appendChild(notice), text });
  // The newest notice may be below the list's foot.
  notice.scrollIntoView({ block: 'nearest' });
}

/** Shows the error if a user action fails, and clears the last such error if it succeeds. */
export function reportErrors(work: Promise<unknown>): void {
  work.then(
    () => notify('problem'),
    (error: unknown) => notify('problem', messageOf(error)),
  );
}
