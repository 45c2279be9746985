import { MAX_LISTED_CHANNELS } from '../../../render/palettes.ts';
import { particleCount } from '../../../scene/bodies/index.ts';
import type { Scene } from '../../../scene/schema.ts';
import type { EngineStatus } from '../../engine/engine.ts';
import type { Run } from '../../run.ts';
import type { Session } from '../../session.ts';
import { byId, largeWindow } from '../dom.ts';
import type { CountPlot } from './count-plot.ts';
import type { ParticlePlots } from './particle-plots.ts';

const MAX_READS_IN_FLIGHT = 8;

/** A small scene is read back after every frame, and its particles are plotted. A larger one plots its legend's counts. */
function plotsOf({ bodies, view }: Scene): 'particles' | 'counts' | undefined {
  const count = particleCount(bodies);
  if (count === 0 || view.plot === 'off' || view.compare.length > 0) return undefined;
  if (count <= MAX_LISTED_CHANNELS) return 'particles';
  return ['plain', 'strain', 'body'].includes(view.colorBy) ? undefined : 'counts';
}

/** Feeds the plots. Their code is loaded when a scene first needs it. */
export class PlotSampler {
  private readonly session: Session;
  private particles: Promise<ParticlePlots> | undefined;
  private counts: Promise<CountPlot> | undefined;
  private lastSample: Promise<unknown> = Promise.resolve();
  private inFlight = 0;

  constructor(session: Session) {
    this.session = session;
    const plots = byId<HTMLDetailsElement>('plots');
    // The plots collapse in a small window, where they would cover the scene.
    const updateExpanded = (): void => void (plots.open = largeWindow.matches);
    updateExpanded();
    largeWindow.addEventListener('change', updateExpanded);
    session.addEventListener('change', () => {
      const shown = plotsOf(session.scene);
      plots.hidden = !shown;
      byId('particle-plots').hidden = byId('closed-form-note').hidden = shown !== 'particles';
      byId('count-plots').hidden = shown !== 'counts';
    });
    byId('plots-enlarge').addEventListener('click', () => {
      byId('plots-enlarge').ariaPressed = String(plots.classList.toggle('large'));
    });
  }

  noteFrame(): void {
    const { session } = this;
    const { scene, run, engine } = session;
    if (plotsOf(scene) !== 'particles' || this.inFlight >= MAX_READS_IN_FLIGHT) return;
    this.particles ??= import('./particle-plots.ts').then(({ ParticlePlots }) => new ParticlePlots(session));
    this.inFlight++;
    this.lastSample = Promise.all([this.particles, engine.sample(), this.lastSample])
      .then(
        ([plots, sample]) =>
          session.run === run &&
          plotsOf(session.scene) === 'particles' &&
          sample.snapshot.count === particleCount(scene.bodies) &&
          plots.add(sample),
      )
      .catch((error: unknown) => session.fail(engine, error))
      .finally(() => this.inFlight--);
  }

  noteStatus(status: EngineStatus, run: Run): void {
    const { session } = this;
    if (plotsOf(session.scene) !== 'counts') return;
    this.counts ??= import('./count-plot.ts').then(({ CountPlot }) => new CountPlot(session));
    this.counts
      .then((plot) => session.run === run && plotsOf(session.scene) === 'counts' && plot.add(status))
      .catch(reportError);
  }
}
