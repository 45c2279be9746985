import { messageOf } from '../core/errors.ts';
import { startFrameLoop } from './engine/frame-loop.ts';
import { openEngine } from './engine/open-engine.ts';
import { listenToPointers } from '../view/camera-controls.ts';
import { listenToClicks } from './input/click-listener.ts';
import { tryGrab } from './input/grab.ts';
import { listenToKeyboardCursor } from './input/keyboard-cursor.ts';
import { connectLaboratory } from './lab/connect.ts';
import { recoverFromFailures } from './recovery.ts';
import { Router } from './router.ts';
import { Session } from './session.ts';
import { byId } from './ui/dom.ts';
import { notify, reportErrors } from './ui/notices.ts';
import { showScene, showStatus } from './ui/readout.ts';
import { connectToolbar } from './ui/toolbar.ts';
import { watchAccuracy } from './ui/warnings.ts';

function listenToDrops(session: Session, router: Router): void {
  for (const type of ['dragover', 'dragleave', 'drop'] as const) {
    addEventListener(type, (event) => {
      if (!event.dataTransfer?.types.includes('Files')) return;
      event.preventDefault();
      document.body.classList.toggle('dropping', type === 'dragover');
      if (type !== 'drop') return;
      const files = [...event.dataTransfer.files];
      document.querySelector<HTMLDialogElement>('dialog[open]')?.close();
      reportErrors(import('./files/open.ts').then(({ openFiles }) => openFiles(session, router, files)));
    });
  }
}

/** The overlay's code is loaded when a scene first asks for it. */
function listenForTypicalFlights(session: Session): void {
  let loaded: Promise<void> | undefined;
  session.addEventListener('change', () => {
    if (session.scene.view.typicalFlights)
      loaded ??= import('./lab/typical-overlay.ts')
        .then(({ showTypicalFlights }) => showTypicalFlights(session))
        .catch((error: unknown) => notify('problem', messageOf(error)));
  });
}

async function start(): Promise<void> {
  const stage = byId('stage');
  const session: Session = new Session(await openEngine((engine, error) => session.fail(engine, error)));
  const router = new Router(session);
  const openUrl = (): Promise<void> => router.open(location.hash.slice(1));
  await openUrl().catch(async (error: unknown) => {
    await router.open('');
    notify('problem', `${messageOf(error)}\nThe default scene is shown instead.`);
  });

  stage.append(session.engine.element);
  session.addEventListener('change', () => showScene(session));
  router.addEventListener('open', () => {
    notify('file');
    if (!session.failure) notify('failure');
  });
  addEventListener('hashchange', () => reportErrors(openUrl()));
  connectToolbar(session, router);
  connectLaboratory(session, router);
  listenToPointers(
    stage,
    (move) => reportErrors(session.moveCamera(move)),
    (down) => tryGrab(session, stage, down),
  );
  listenToKeyboardCursor(session, stage, listenToClicks(session, stage));
  listenToDrops(session, router);
  listenForTypicalFlights(session);
  recoverFromFailures(session);
  session.setPaused(matchMedia('(prefers-reduced-motion: reduce)').matches);
  const noteStatus = watchAccuracy(session);
  startFrameLoop(session, stage, (status, rates) => {
    showStatus(session, status, rates);
    noteStatus(status);
  });

  // The panel is loaded last, so that the first frame does not wait for Tweakpane.
  const { Panel } = await import('./ui/panel.ts');
  new Panel(byId('panel'), session).attach();
}

start().catch((error: unknown) =>
  notify('failure', `The page could not start. ${messageOf(error)}\nReload it to try again.`),
);
