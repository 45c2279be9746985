import { messageOf } from '../core/errors.ts';
import { publicSimulation } from '../library/facade.ts';
import { internalsOf } from '../library/internals.ts';
import type { Simulation, View } from '../library/types.ts';
import { createView } from '../library/views.ts';
import { WarningReporter } from '../library/warning-reporter.ts';
import { diagnoseScene } from '../scene/warnings/index.ts';
import { Overlay } from './overlay.ts';
import { readSource, sizedScene } from './scene-source.ts';
import { sharedBackend, type SharedBackend } from './shared-backend.ts';

/** An element starts once it is this close to the screen. */
const START_MARGIN = '200px';
/** A device that fails again within this time, in ms, is not replaced a second time. */
const REPEAT_WINDOW_MS = 60_000;

/** The module must also load where there is no DOM. */
const Base = globalThis.HTMLElement ?? Object;

/** A live scene. It fires `load` once its first frame is drawn, and `error` if it shows a message in its place. */
export class HalftwistScene extends Base {
  static readonly observedAttributes = ['scene', 'src', 'count', 'paused'];

  readonly #overlay = new Overlay(this);
  #running: { simulation: Simulation; view: View } | undefined;
  /** Aborting it ends the present start, however far that has come. */
  #lifetime: AbortController | undefined;
  /** Set while a preference for reduced motion holds the scene, which is until the user plays it. */
  #holdsStill = matchMedia('(prefers-reduced-motion: reduce)').matches;
  #failedAt = -Infinity;

  constructor() {
    super();
    this.#overlay.button.addEventListener('click', () => (this.paused = !this.paused));
  }

  /** The running simulation, between `load` and the element's removal or change of scene. */
  get simulation(): Simulation | undefined {
    return this.#running?.simulation;
  }

  /** The view of `simulation`. */
  get view(): View | undefined {
    return this.#running?.view;
  }

  /** Whether the attribute `paused`, or a preference for reduced motion, holds the scene still. */
  get paused(): boolean {
    return this.#holdsStill || this.hasAttribute('paused');
  }

  set paused(isPaused: boolean) {
    this.#holdsStill = false;
    this.toggleAttribute('paused', Boolean(isPaused));
    this.#applyPaused();
  }

  connectedCallback(): void {
    // An element that is only moved within the page keeps running.
    if (!this.#lifetime) this.#restart();
  }

  disconnectedCallback(): void {
    queueMicrotask(() => this.isConnected || this.#end());
  }

  attributeChangedCallback(name: string, before: string | null, after: string | null): void {
    if (name === 'paused') this.#applyPaused();
    else if (this.#lifetime && before !== after) this.#restart();
  }

  #applyPaused(): void {
    this.#overlay.showPlaying(!this.paused);
    this.view?.[this.paused ? 'pause' : 'play']();
  }

  #end(): void {
    this.#lifetime?.abort();
    this.#lifetime = this.#running = undefined;
  }

  #restart(): void {
    this.#end();
    const { signal } = (this.#lifetime = new AbortController());
    this.#overlay.showMessage('Loading the simulation…', 'status');
    const nearness = new IntersectionObserver(
      (entries) => {
        if (signal.aborted || !entries.at(-1)!.isIntersecting) return;
        nearness.disconnect();
        void this.#start(signal);
      },
      { rootMargin: START_MARGIN },
    );
    nearness.observe(this);
    signal.addEventListener('abort', () => nearness.disconnect());
  }

  async #start(signal: AbortSignal): Promise<void> {
    let shared: SharedBackend | undefined;
    const onError = (error: unknown): void => {
      if (!signal.aborted) this.#fail(error, shared?.hasFailed ?? false);
    };
    try {
      const source = await readSource(this, signal);
      shared = await sharedBackend();
      const { backend, interactiveCount } = shared;
      const scene = sizedScene(source, this.getAttribute('count'), interactiveCount, backend.kind === 'cpu');
      signal.throwIfAborted();
      const reporter = new WarningReporter({});
      reporter.report(diagnoseScene(scene));
      const simulation = publicSimulation(await backend.create(scene), shared, reporter);
      if (signal.aborted) return simulation.dispose();
      signal.addEventListener('abort', () => simulation.dispose());
      const view = await createView(this.#overlay.addCanvas(), simulation, { onError });
      signal.throwIfAborted();

      this.#running = { simulation, view };
      const showLegend = (): void => this.#overlay.showLegend(simulation.scene);
      internalsOf(simulation).events.addEventListener('set', showLegend);
      showLegend();
      this.#overlay.showControls();
      this.#applyPaused();
      this.dispatchEvent(new Event('load'));
    } catch (error) {
      onError(error);
    }
  }

  /** Starts again on a new device if the old one has failed, and otherwise shows the error. */
  #fail(error: unknown, hasDeviceFailed: boolean): void {
    if (hasDeviceFailed && performance.now() - this.#failedAt > REPEAT_WINDOW_MS) {
      this.#failedAt = performance.now();
      return this.#restart();
    }
    this.#end();
    // A change of an attribute tries again.
    this.#lifetime = new AbortController();
    const message = messageOf(error);
    this.#overlay.showMessage(`The scene cannot be shown.\n${message}`, 'alert');
    this.dispatchEvent(new ErrorEvent('error', { error, message }));
  }
}
