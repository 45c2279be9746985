import { builtInScene, SCENE_NAMES } from '../../scene/catalogue.ts';
import type { Address } from '../address.ts';
import { moveByKey } from '../input/camera.ts';
import { byId, show } from './dom.ts';
import { attempt, notify } from './notices.ts';
import type { Session } from '../session.ts';

const LINK_NOTICE_MS = 4000;

async function copyLink(address: Address): Promise<void> {
  const link = await address.save();
  try {
    await navigator.clipboard.writeText(link);
    notify('link', 'Link copied. It restores this scene and camera.');
  } catch {
    notify('link', 'The link is in the address bar: copy it from there.');
  }
  setTimeout(() => notify('link'), LINK_NOTICE_MS);
}

function connectPicker(session: Session, address: Address): void {
  const picker = byId<HTMLSelectElement>('scene');
  const other = Object.assign(new Option('', ''), { hidden: true });
  picker.append(...SCENE_NAMES.map((name) => new Option(builtInScene(name).name, name)), other);
  let clicked = false;
  picker.addEventListener('pointerdown', () => (clicked = true));
  picker.addEventListener('keydown', () => (clicked = false));
  picker.addEventListener('change', () => {
    attempt(address.go(picker.value));
    // Someone at the keyboard may still be leafing through the list.
    if (clicked) byId('stage').focus();
  });
  // A changed scene is not the list's own, so that picking that one again brings it back.
  function showChoice(): void {
    const name = address.builtInName();
    other.text = name ? '' : `${session.scene.name ?? 'Untitled scene'} *`;
    picker.value = name ?? '';
  }
  session.addEventListener('change', showChoice);
  address.addEventListener('open', showChoice);
}

/** The buttons, and the keys that work wherever no control needs them. */
export function connectToolbar(session: Session, address: Address): void {
  let laboratory: Promise<() => void> | undefined;
  let files: Promise<() => void> | undefined;
  const actions = {
    pause: () => session.setPaused(!session.paused),
    step: () => session.stepOnce(),
    reset: () => attempt(session.reset()),
    share: () => attempt(copyLink(address)),
    'open-laboratory': () => {
      laboratory ??= import('../lab/laboratory.ts').then(({ buildLaboratory }) =>
        buildLaboratory(session, address),
      );
      attempt(laboratory.then((toggle) => toggle()));
    },
    'open-files': () => {
      files ??= import('../files/dialog.ts').then(({ buildFiles }) => buildFiles(session, address));
      attempt(files.then((open) => open()));
    },
    validate: () =>
      attempt(import('../validation/dialog.ts').then(({ showValidation }) => showValidation(session))),
  };
  for (const [id, action] of Object.entries(actions)) byId(id).addEventListener('click', action);
  session.addEventListener('change', () => {
    show('pause', session.paused ? 'Play' : 'Pause');
    if (session.engine.kind === 'cpu')
      Object.assign(byId('validate'), { disabled: true, title: 'There is no GPU to validate' });
  });
  connectPicker(session, address);

  const keys: Record<string, () => void> = { ' ': actions.pause, '.': actions.step, r: actions.reset };
  addEventListener('keydown', (event) => {
    const target = event.target as Element;
    const taken = target.closest(
      event.key === ' ' ? 'aside, dialog, select, button' : 'aside, dialog, select',
    );
    if (taken || event.ctrlKey || event.metaKey || event.altKey) return;
    const action = keys[event.key.toLowerCase()];
    action?.();
    if (action || moveByKey(event, (move) => attempt(session.moveCamera(move)))) event.preventDefault();
  });
}
