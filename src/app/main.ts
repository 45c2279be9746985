import { messageOf } from '../core/errors.ts';
import type { EngineStatus } from './engine/engine.ts';
import { startFrameLoop } from './engine/frame-loop.ts';
import { openEngine } from './engine/open-engine.ts';
import { listenToPointers } from '../view/camera-controls.ts';
import { listenToClicks } from './input/click-listener.ts';
import { tryGrab } from './input/grab.ts';
import { listenToKeyboardCursor } from './input/keyboard-cursor.ts';
import { listenToGestures, listenToShortcuts } from './input/shortcuts.ts';
import { connectLaboratory } from './lab/connect.ts';
import { recoverFromFailures } from './recovery.ts';
import { Router } from './router.ts';
import { Session } from './session.ts';
import { byId } from './ui/dom.ts';
import { keepFramed } from './ui/framing.ts';
import { notify, reportErrors, rewordNotices } from './ui/notices.ts';
import { PlotSampler } from './ui/plots/sampler.ts';
import { showScene, showStatus } from './ui/readout.ts';
import { connectToolbar } from './ui/toolbar.ts';
import { inPanelWords } from './ui/wording.ts';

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

function listenForLinkedEdits(session: Session, router: Router): void {
  const replay = (): void => {
    const code = router.parts.get('edits');
    if (code)
      import('./share/replay-edits.ts')
        .then(({ replayEdits }) => replayEdits(session, router, code))
        .catch((error: unknown) =>
          notify(
            'problem',
            `The sender's edits could not be replayed, so the run will differ from theirs. ${messageOf(error)}`,
          ),
        );
  };
  router.addEventListener('open', replay);
  replay();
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
  rewordNotices((text) => inPanelWords(text, session.scene));
  keepFramed(session);
  const plots = new PlotSampler(session);
  session.addEventListener('change', () => showScene(session));
  router.addEventListener('open', () => {
    notify('file');
    notify('link');
    notify('storage');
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
  listenToShortcuts(session);
  listenToGestures(session);
  listenToDrops(session, router);
  listenForTypicalFlights(session);
  listenForLinkedEdits(session, router);
  recoverFromFailures(session);
  session.setPaused(matchMedia('(prefers-reduced-motion: reduce)').matches);
  let noteAccuracy: ((status: EngineStatus) => void) | undefined;
  startFrameLoop(
    session,
    stage,
    () => plots.noteFrame(),
    (status, rates, run) => {
      showStatus(session, status, rates);
      plots.noteStatus(status, run);
      noteAccuracy?.(status);
    },
  );

  // The first frame waits for none of these.
  const [{ Panel }, { watchAccuracy }] = await Promise.all([
    import('./ui/panel/panel.ts'),
    import('./ui/warnings.ts'),
  ]);
  noteAccuracy = watchAccuracy(session);
  const panel = new Panel(byId('panel'), session);
  (await import('./editor/editor.ts')).connectEditor(session, panel.slots);
}

start().catch((error: unknown) =>
  notify('failure', `The page could not start. ${messageOf(error)}\nReload it to try again.`),
);
