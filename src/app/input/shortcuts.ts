import { moveByKey } from '../../view/camera-controls.ts';
import type { Session } from '../session.ts';
import { byId } from '../ui/dom.ts';
import { reportErrors } from '../ui/notices.ts';

/** Where a space is typed, or has a dialog's own meaning. Only the boxes for text set `spellcheck`. */
const USES_SPACE = 'dialog, [contenteditable], input[spellcheck]';

/** Space plays and pauses wherever the focus is, and the other keys apply while no panel has it. */
export function listenToShortcuts(session: Session): void {
  const buttons: Record<string, string> = { ' ': 'pause', '.': 'step', r: 'reset' };
  let clicked: Element | null = null;
  // Space is the only key that ticks a checkbox, so one that the keyboard has reached keeps it.
  const keepsSpace = (target: Element): boolean =>
    target.closest(USES_SPACE) !== null || (target.matches('[type=checkbox]') && !clicked?.contains(target));
  addEventListener('pointerdown', ({ target }) => (clicked = (target as Element).closest('label, input')), {
    capture: true,
  });
  addEventListener('keydown', (event) => {
    const target = event.target as Element;
    if (event.key === 'Tab') clicked = null;
    const isTaken = event.key === ' ' ? keepsSpace(target) : target.closest('aside, dialog');
    if (isTaken || event.ctrlKey || event.metaKey || event.altKey) return;
    // A replay covers the scene, so Space belongs to it while it is shown.
    const isReplay = event.key === ' ' && document.querySelector('#replay:not([hidden])');
    const button = isReplay ? 'replay-pause' : buttons[event.key.toLowerCase()];
    if (button) byId(button).click();
    if (button || moveByKey(event, (move) => reportErrors(session.moveCamera(move)))) event.preventDefault();
  });
  // Firefox presses a focused button when Space is let go.
  addEventListener('keyup', (event) => {
    if (event.key === ' ' && !keepsSpace(event.target as Element)) event.preventDefault();
  });
}

/** Each press of a pointer or a key, and each entered value, begins a gesture that Undo takes back as a whole. */
export function listenToGestures({ history }: Session): void {
  for (const type of ['pointerdown', 'keydown', 'change'])
    addEventListener(type, (event) => (event as KeyboardEvent).repeat || history.gesture++, {
      capture: true,
    });
}
