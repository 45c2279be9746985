import type { Session } from '../session.ts';
import { buttonElement } from '../ui/dom.ts';
import { reportErrors } from '../ui/notices.ts';
import type { PanelSlots } from '../ui/panel/panel.ts';
import { duplicateSelected, removeSelected } from './actions.ts';
import { createAddMenu } from './add-menu.ts';
import { Gizmo } from './gizmo.ts';
import { Outliner } from './outliner.ts';
import './editor.css';

/** These keep their own keys, as does a box of the panel while it holds text that has yet to be entered. */
const OWNS_KEYS = 'dialog, #laboratory, #source';

function listenToKeys(session: Session, outliner: Outliner): void {
  let typedInto: EventTarget | null = null;
  addEventListener(
    'input',
    ({ target }) => (typedInto = (target as Element).matches('input:not([type=checkbox])') ? target : null),
    { capture: true },
  );
  addEventListener('change', () => (typedInto = null), { capture: true });
  addEventListener('keydown', (event) => {
    const target = event.target as Element;
    if (target.closest(OWNS_KEYS) || target === typedInto) return;
    const key = `${event.ctrlKey || event.metaKey ? 'ctrl+' : ''}${event.shiftKey ? 'shift+' : ''}${event.key.toLowerCase()}`;
    const actions: Record<string, () => Promise<void> | void> = {
      'ctrl+z': () => session.retrace('undo'),
      'ctrl+shift+z': () => session.retrace('redo'),
      'ctrl+y': () => session.retrace('redo'),
      ...(session.selection &&
        !target.matches('input') && {
          'ctrl+d': () => duplicateSelected(session),
          delete: () => removeSelected(session),
          backspace: () => removeSelected(session),
          f2: () => outliner.rename(),
          escape: () => session.select(),
        }),
    };
    if (!actions[key]) return;
    event.preventDefault();
    reportErrors(Promise.resolve(actions[key]()));
  });
}

/** Fills the panel's places with the tools that build a scene, and connects their keys and handles. */
export function connectEditor(session: Session, slots: PanelSlots): void {
  const { button, menu } = createAddMenu(session);
  const [undo, redo] = (['undo', 'redo'] as const).map((direction) =>
    buttonElement(
      direction === 'undo' ? 'Undo' : 'Redo',
      () => reportErrors(session.retrace(direction)),
      direction === 'undo' ? 'Ctrl+Z' : 'Ctrl+Shift+Z',
    ),
  );
  let textView: Promise<() => void> | undefined;
  const text = buttonElement(
    'Text',
    () => {
      textView ??= import('./text/text-view.ts').then(({ buildTextView }) =>
        buildTextView(session, () => text.focus()),
      );
      reportErrors(textView.then((open) => open()));
    },
    'Edit the scene as JSON',
  );
  slots.tools.append(button, undo!, redo!, text, menu);
  const update = (): void => {
    undo!.ariaDisabled = String(session.history.states.undo.length === 0);
    redo!.ariaDisabled = String(session.history.states.redo.length === 0);
  };
  update();
  session.addEventListener('change', update);
  new Gizmo(session).attach();
  listenToKeys(session, new Outliner(slots.objects, session));
}
