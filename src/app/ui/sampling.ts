import { particleCount } from '../../scene/bodies/index.ts';
import { byId, roomy } from './dom.ts';
import type { Plots } from './plots.ts';
import type { Session } from '../session.ts';

/** A scene of up to this many particles is read back after every frame, and plotted. */
const MOST_PLOTTED = 256;
const MOST_IN_FLIGHT = 8;

/** Returns what to call after each frame. The plots' code is loaded when a scene first needs it. */
export function samplerOf(session: Session): () => void {
  let plots: Promise<Plots> | undefined;
  let inOrder: Promise<unknown> = Promise.resolve();
  let inFlight = 0;
  // In a small window they would cover the scene.
  const fold = (): void => void (byId<HTMLDetailsElement>('plots').open = roomy.matches);
  fold();
  roomy.addEventListener('change', fold);
  return () => {
    const { scene, run, engine } = session;
    const count = particleCount(scene.bodies);
    const shown =
      count > 0 && count <= MOST_PLOTTED && scene.view.plot !== 'off' && scene.view.compare.length === 0;
    byId('plots').hidden = !shown;
    if (!shown || inFlight >= MOST_IN_FLIGHT) return;
    plots ??= import('./plots.ts').then(({ Plots }) => new Plots(session));
    inFlight++;
    inOrder = Promise.all([plots, engine.sample(), inOrder])
      .then(
        ([loaded, sample]) => session.run === run && sample.snapshot.count === count && loaded.add(sample),
      )
      .catch((error: unknown) => session.fail(engine, error))
      .finally(() => inFlight--);
  };
}
