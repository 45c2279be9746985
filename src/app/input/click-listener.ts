import type { PointerInput } from '../../view/camera-controls.ts';
import type { Session } from '../session.ts';
import { reportErrors } from '../ui/notices.ts';
import type { ClickActions } from './click-actions.ts';
import { CLICK_SLOP, distanceBetween, queryAt } from './pointer.ts';

/**
 * Listens for clicks on the scene, which select what is under the pointer. A scene's own click action goes first, unless
 * something is selected or Alt is held. It returns the handler for the keyboard cursor, which returns whether the scene
 * has such an action. The code for either is loaded on first use.
 */
export function listenToClicks(session: Session, stage: HTMLElement): (input: PointerInput) => boolean {
  let clickActions: Promise<ClickActions> | undefined;
  let down = { clientX: NaN, clientY: NaN };
  function act(input: PointerInput): boolean {
    const { view } = session.scene;
    if (view.click === 'nothing' || view.compare.length > 0) return false;
    const pointer = queryAt(session, stage, input);
    clickActions ??= import('./click-actions.ts').then(({ ClickActions }) => new ClickActions(session));
    reportErrors(clickActions.then((loaded) => loaded.handleClick(pointer)));
    return true;
  }
  stage.addEventListener('pointerdown', (event) => (down = event));
  stage.addEventListener('click', (event) => {
    if (!(distanceBetween(event, down) <= CLICK_SLOP) || session.scene.view.compare.length > 0) return;
    if (!session.selection && !event.altKey && act(event)) return;
    const pointer = queryAt(session, stage, event);
    reportErrors(import('../editor/selection.ts').then(({ selectAt }) => selectAt(session, pointer)));
  });
  return act;
}
