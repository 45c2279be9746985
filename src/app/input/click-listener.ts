import type { Session } from '../session.ts';
import { reportErrors } from '../ui/notices.ts';
import type { ClickActions } from './click-actions.ts';
import type { PointerInput } from '../../view/camera-controls.ts';

/** A press that moves no further than this, in CSS pixels, is a click. */
const CLICK_SLOP = 4;

/**
 * Listens for clicks on the scene. It returns the handler, for the keyboard cursor to call, which returns whether the
 * scene has a click action. The actions' code is loaded on first use.
 */
export function listenToClicks(session: Session, stage: HTMLElement): (input: PointerInput) => boolean {
  let clickActions: Promise<ClickActions> | undefined;
  let down = { clientX: NaN, clientY: NaN };
  function click({ clientX, clientY }: PointerInput): boolean {
    const { view } = session.scene;
    if (view.click === 'nothing' || view.compare.length > 0) return false;
    const { left, top, width, height } = stage.getBoundingClientRect();
    clickActions ??= import('./click-actions.ts').then(({ ClickActions }) => new ClickActions(session));
    reportErrors(
      clickActions.then((loaded) =>
        loaded.handleClick(
          [(2 * (clientX - left)) / width - 1, 1 - (2 * (clientY - top)) / height],
          width / height,
        ),
      ),
    );
    return true;
  }
  stage.addEventListener('pointerdown', (event) => (down = event));
  stage.addEventListener('click', (event) => {
    if (Math.hypot(event.clientX - down.clientX, event.clientY - down.clientY) <= CLICK_SLOP) click(event);
  });
  return click;
}
