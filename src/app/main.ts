import { messageOf } from '../scene/errors.ts';
import { Address } from './address.ts';
import { listenToPointers } from './camera-input.ts';
import { byId } from './dom.ts';
import { startFrameLoop } from './frame-loop.ts';
import { grab, listenToClicks } from './grab.ts';
import { attempt, notify } from './notices.ts';
import { openEngine } from './open-engine.ts';
import { showReading, showScene } from './readout.ts';
import { Session } from './session.ts';
import { connectToolbar } from './toolbar.ts';

function showFailure(error: unknown): void {
  notify(
    'failure',
    `The simulation has stopped. ${messageOf(error)}\nReload the page to start this scene again.`,
  );
}

async function start(): Promise<void> {
  const stage = byId('stage');
  const session = new Session(await openEngine(showFailure));
  const address = new Address(session);
  const openAddress = (): Promise<void> => address.open(location.hash.slice(1));
  await openAddress().catch(async (error: unknown) => {
    await address.open('');
    notify('problem', `${messageOf(error)}\nThis is the default scene instead.`);
  });

  stage.append(session.engine.element);
  session.addEventListener('change', () => showScene(session));
  addEventListener('hashchange', () => attempt(openAddress()));
  connectToolbar(session, address);
  listenToPointers(
    stage,
    (move) => attempt(session.moveCamera(move)),
    (down) => grab(session, stage, down),
  );
  listenToClicks(session, stage);
  session.setPaused(matchMedia('(prefers-reduced-motion: reduce)').matches);
  startFrameLoop(session, stage, (reading, rates) => showReading(session, reading, rates), showFailure);

  // The first frame need not wait for Tweakpane.
  const { Panel } = await import('./panel.ts');
  new Panel(byId('panel'), session).attach();
}

start().catch(showFailure);
