import type { Router } from '../router.ts';
import { byId, setText } from './dom.ts';
import { reportErrors } from './notices.ts';
import type { Session } from '../session.ts';

export function connectToolbar(session: Session, router: Router): void {
  let files: Promise<() => void> | undefined;
  const actions = {
    'open-gallery': () =>
      reportErrors(import('../gallery/gallery.ts').then(({ showGallery }) => showGallery(router))),
    pause: () => session.setPaused(!session.paused),
    step: () => session.stepOnce(),
    reset: () => reportErrors(session.reset()),
    share: () =>
      reportErrors(import('../share/copy-link.ts').then(({ copyLink }) => copyLink(session, router))),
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
