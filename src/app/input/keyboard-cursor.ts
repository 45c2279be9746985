import { ARROWS, type Drag, type PointerInput } from '../../view/camera-controls.ts';
import { textElement } from '../ui/dom.ts';
import { tryGrab } from './grab.ts';
import type { Session } from '../session.ts';

/**
 * The CSS pixels that an arrow key moves the cursor. The plain step is below the pick radius, so that every particle
 * can be picked.
 */
const KEY_STEP = { plain: 12, shifted: 60 };

/**
 * A cursor for keyboard users. Enter shows it, the arrows move it, Enter clicks, grabs or releases, and Escape hides
 * it.
 */
export function listenToKeyboardCursor(
  session: Session,
  stage: HTMLElement,
  click: (input: PointerInput) => boolean,
): void {
  const cursor = Object.assign(textElement('div', '', 'keyboard-cursor'), { hidden: true });
  let [x, y] = [0, 0];
  let drag: Drag | undefined;
  stage.append(cursor);

  function pointerInput(): PointerInput {
    const { left, top } = stage.getBoundingClientRect();
    return {
      clientX: left + x,
      clientY: top + y,
      timeStamp: performance.now(),
      altKey: true,
      pointerType: 'touch',
    };
  }
  function moveTo(right: number, down: number): void {
    x = Math.min(Math.max(right, 0), stage.clientWidth);
    y = Math.min(Math.max(down, 0), stage.clientHeight);
    cursor.style.translate = `${x}px ${y}px`;
    drag?.move(pointerInput());
  }
  function release(): void {
    drag?.release(pointerInput());
    drag = undefined;
  }
  function hide(): void {
    release();
    cursor.hidden = true;
  }
  async function onEnter(): Promise<void> {
    if (drag) return release();
    if (cursor.hidden) {
      cursor.hidden = false;
      const { framing } = session;
      return moveTo(((1 + framing.x) * stage.clientWidth) / 2, ((1 - framing.y) * stage.clientHeight) / 2);
    }
    if (click(pointerInput())) return;
    const grabbed = await tryGrab(session, stage, pointerInput());
    release();
    drag = grabbed;
    if (cursor.hidden) release();
  }

  stage.addEventListener('blur', hide);
  stage.addEventListener('pointerdown', hide);
  stage.addEventListener('keydown', (event) => {
    const arrow = cursor.hidden ? undefined : ARROWS[event.key];
    const step = event.shiftKey ? KEY_STEP.shifted : KEY_STEP.plain;
    if (event.key === 'Enter') void onEnter();
    else if (event.key === 'Escape') hide();
    else if (arrow) moveTo(x + step * arrow[0], y + step * arrow[1]);
    else return;
    event.stopPropagation();
  });
}
