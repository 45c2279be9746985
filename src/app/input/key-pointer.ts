import { ARROWS } from './camera.ts';
import { textElement } from '../ui/dom.ts';
import { grab, type Grip, type Press } from './grab.ts';
import type { Session } from '../session.ts';

/** In CSS pixels for each press of an arrow; less than a finger's reach, so that nothing is out of reach. */
const STRIDE = { plain: 12, shifted: 60 };

/** A pointer for the keyboard: Enter shows it, arrows move it, Enter clicks, grabs or lets go, and Escape hides it. */
export function listenToKeyPointer(
  session: Session,
  stage: HTMLElement,
  click: (press: Press) => boolean,
): void {
  const mark = Object.assign(textElement('div', '', 'key-pointer'), { hidden: true });
  let [x, y] = [0, 0];
  let grip: Grip | undefined;
  stage.append(mark);

  function press(): Press {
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
    mark.style.translate = `${x}px ${y}px`;
    grip?.move(press());
  }
  function letGo(): void {
    grip?.release(press());
    grip = undefined;
  }
  function hide(): void {
    letGo();
    mark.hidden = true;
  }
  async function act(): Promise<void> {
    if (grip) return letGo();
    if (mark.hidden) {
      mark.hidden = false;
      return moveTo(stage.clientWidth / 2, stage.clientHeight / 2);
    }
    if (click(press())) return;
    const grabbed = await grab(session, stage, press());
    letGo();
    grip = grabbed;
    if (mark.hidden) letGo();
  }

  stage.addEventListener('blur', hide);
  stage.addEventListener('pointerdown', hide);
  stage.addEventListener('keydown', (event) => {
    const arrow = mark.hidden ? undefined : ARROWS[event.key];
    const stride = event.shiftKey ? STRIDE.shifted : STRIDE.plain;
    if (event.key === 'Enter') void act();
    else if (event.key === 'Escape') hide();
    else if (arrow) moveTo(x + stride * arrow[0], y + stride * arrow[1]);
    else return;
    event.stopPropagation();
  });
}
