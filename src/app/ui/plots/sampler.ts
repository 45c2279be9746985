import { particleCount } from '../../scene/bodies/index.ts';
import { byId, largeWindow } from './dom.ts';
import type { Plots } from './plots.ts';
import type { Session } from '../session.ts';

/** A scene of up to this many particles is read back after every frame, and plotted. */
const MAX_PLOTTED = 256;
const MAX_READS_IN_FLIGHT = 8;

/**
 * Returns a function to call after each frame, which feeds the plots. Their code is loaded when a scene first needs it.
 */
export function createPlotSampler(session: Session): () => void {
  let plots: Promise<Plots> | undefined;
  let lastSample: Promise<unknown> = Promise.resolve();
  let inFlight = 0;
  // The plots collapse in a small window, where they would cover the scene.
  const updateExpanded = (): void => void (byId<HTMLDetailsElement>('plots').open = largeWindow.matches);
  updateExpanded();
  largeWindow.addEventListener('change', updateExpanded);
  return () => {
    const { scene, runId, engine } = session;
    const count = particleCount(scene.bodies);
    const shown =
      count > 0 && count <= MAX_PLOTTED && scene.view.plot !== 'off' && scene.view.compare.length === 0;
    byId('plots').hidden = !shown;
    if (!shown || inFlight >= MAX_READS_IN_FLIGHT) return;
    plots ??= import('./plots.ts').then(({ Plots }) => new Plots(session));
    inFlight++;
    lastSample = Promise.all([plots, engine.sample(), lastSample])
      .then(
        ([loaded, sample]) =>
          session.runId === runId && sample.snapshot.count === count && loaded.add(sample),
      )
      .catch((error: unknown) => session.fail(engine, error))
      .finally(() => inFlight--);
  };
}
