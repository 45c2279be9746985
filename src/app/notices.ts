import { messageOf } from '../scene/errors.ts';
import { byId, textElement } from './dom.ts';

/** A topic shows at most one notice, and doubles as its CSS class. */
export type Topic = 'adapter' | 'count' | 'warning' | 'problem' | 'failure' | 'link' | 'aim';

const shown = new Map<Topic, HTMLElement>();

/** Empty text clears the topic. */
export function notify(topic: Topic, text = ''): void {
  if (shown.get(topic)?.textContent === text) return;
  shown.get(topic)?.remove();
  shown.delete(topic);
  if (text) shown.set(topic, byId('notices').appendChild(textElement('p', text, topic)));
}

/** For what the user just asked for: shows why it failed, or clears the last such message. */
export function attempt(work: Promise<unknown>): void {
  work.then(
    () => notify('problem'),
    (error: unknown) => notify('problem', messageOf(error)),
  );
}
