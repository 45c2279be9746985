import type { Router } from '../router.ts';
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

export function connectToolbar(session: Session, router: Router): void {
  let files: Promise<() => void> | undefined;
  const actions = {
    'open-gallery': () =>
      reportErrors(import('../gallery/gallery.ts').then(({ showGallery }) => showGallery(router))),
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
}
