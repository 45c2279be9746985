import { messageOf } from '../core/errors.ts';
import { Address } from './address.ts';
import { listenToPointers } from './input/camera.ts';
import { byId } from './ui/dom.ts';
import { startFrameLoop } from './engine/frame-loop.ts';
import { grab, listenToClicks } from './input/grab.ts';
import { listenToKeyPointer } from './input/key-pointer.ts';
import { attempt, notify } from './ui/notices.ts';
import { openEngine } from './engine/open-engine.ts';
import { showReading, showScene } from './ui/readout.ts';
import { recoverFromFailures } from './recovery.ts';
import { Session } from './session.ts';
import { connectToolbar } from './ui/toolbar.ts';

function listenToDrops(session: Session, address: Address): void {
  for (const type of ['dragover', 'dragleave', 'drop'] as const) {
    addEventListener(type, (event) => {
      if (!event.dataTransfer?.types.includes('Files')) return;
      event.preventDefault();
      document.body.classList.toggle('dropping', type === 'dragover');
      if (type !== 'drop') return;
      const files = [...event.dataTransfer.files];
      document.querySelector<HTMLDialogElement>('dialog[open]')?.close();
      attempt(import('./files/open.ts').then(({ openFiles }) => openFiles(session, address, files)));
    });
  }
}

async function start(): Promise<void> {
  const stage = byId('stage');
  const session: Session = new Session(await openEngine((engine, error) => session.fail(engine, error)));
  const address = new Address(session);
  const openAddress = (): Promise<void> => address.open(location.hash.slice(1));
  await openAddress().catch(async (error: unknown) => {
    await address.open('');
    notify('problem', `${messageOf(error)}\nThis is the default scene instead.`);
  });

  stage.append(session.engine.element);
  session.addEventListener('change', () => showScene(session));
  address.addEventListener('open', () => {
    notify('file');
    if (!session.failure) notify('failure');
  });
  addEventListener('hashchange', () => attempt(openAddress()));
  connectToolbar(session, address);
  listenToPointers(
    stage,
    (move) => attempt(session.moveCamera(move)),
    (down) => grab(session, stage, down),
  );
  listenToKeyPointer(session, stage, listenToClicks(session, stage));
  listenToDrops(session, address);
  recoverFromFailures(session);
  session.setPaused(matchMedia('(prefers-reduced-motion: reduce)').matches);
  startFrameLoop(session, stage, (reading, rates) => showReading(session, reading, rates));

  // The first frame need not wait for Tweakpane.
  const { Panel } = await import('./ui/panel.ts');
  new Panel(byId('panel'), session).attach();
}

start().catch((error: unknown) =>
  notify('failure', `The page could not start. ${messageOf(error)}\nReload it to try again.`),
);
