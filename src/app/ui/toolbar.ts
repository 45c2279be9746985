import { messageOf } from '../../core/errors.ts';
import type { Router } from '../router.ts';
import { moveByKey } from '../../view/camera-controls.ts';
import { byId, setText } from './dom.ts';
import { reportErrors, notify } from './notices.ts';
import type { Session } from '../session.ts';

const LINK_NOTICE_MS = 4000;

async function copyLink(router: Router): Promise<void> {
  const link = await router.save();
  try {
    await navigator.clipboard.writeText(link);
    notify('link', 'Link copied. It restores this scene and camera.');
  } catch {
    notify('link', 'The link is in the address bar: copy it from there.');
  }
  setTimeout(() => notify('link'), LINK_NOTICE_MS);
}

function connectPicker(session: Session, router: Router): void {
  const picker = byId<HTMLSelectElement>('scene');
  const editedOption = Object.assign(new Option('', ''), { hidden: true });
  picker.append(editedOption);
  let shown = '';
  // A success must leave the notice of a damaged link, which reportErrors would clear.
  import('../../scene/catalogue.ts').then(
    ({ builtInScene, SCENE_NAMES }) => {
      picker.prepend(...SCENE_NAMES.map((name) => new Option(builtInScene(name).name, name)));
      picker.value = shown;
    },
    (error: unknown) => notify('problem', messageOf(error)),
  );
  let clicked = false;
  picker.addEventListener('pointerdown', () => (clicked = true));
  picker.addEventListener('keydown', () => (clicked = false));
  picker.addEventListener('change', () => {
    reportErrors(router.navigate(picker.value));
    // Keep the focus for a keyboard user, who may still be stepping through the list.
    if (clicked) byId('stage').focus();
  });
  // An edited scene gets its own hidden option, so that picking the original again fires `change` and restores it.
  function showSelection(): void {
    const name = router.builtInName();
    editedOption.text = name ? '' : `${session.scene.name ?? 'Untitled scene'} *`;
    picker.value = shown = name ?? '';
  }
  session.addEventListener('change', showSelection);
  router.addEventListener('open', showSelection);
}

/** Connects the toolbar's buttons, and the keyboard shortcuts that apply unless a focused control uses the key. */
export function connectToolbar(session: Session, router: Router): void {
  let files: Promise<() => void> | undefined;
  const actions = {
    pause: () => session.setPaused(!session.paused),
    step: () => session.stepOnce(),
    reset: () => reportErrors(session.reset()),
    share: () => reportErrors(copyLink(router)),
    'open-files': () => {
      files ??= import('../files/dialog.ts').then(({ buildFilesDialog }) =>
        buildFilesDialog(session, router),
      );
      reportErrors(files.then((open) => open()));
    },
    validate: () =>
      reportErrors(import('../validation/dialog.ts').then(({ showValidation }) => showValidation(session))),
  };
  for (const [id, action] of Object.entries(actions)) byId(id).addEventListener('click', action);
  session.addEventListener('change', () => {
    setText('pause', session.paused ? 'Play' : 'Pause');
    if (session.engine.kind === 'cpu')
      Object.assign(byId('validate'), { disabled: true, title: 'There is no GPU to validate' });
  });
  connectPicker(session, router);

  const keys: Record<string, () => void> = { ' ': actions.pause, '.': actions.step, r: actions.reset };
  addEventListener('keydown', (event) => {
    const target = event.target as Element;
    const keyOwner = target.closest(
      event.key === ' ' ? 'aside, dialog, select, button' : 'aside, dialog, select',
    );
    if (keyOwner || event.ctrlKey || event.metaKey || event.altKey) return;
    const action = keys[event.key.toLowerCase()];
    action?.();
    if (action || moveByKey(event, (move) => reportErrors(session.moveCamera(move)))) event.preventDefault();
  });
}
