import { InputError } from '../core/errors.ts';
import { decodeShareCode, encodeShareCode, isShareCode } from '../io/share-link.ts';
import { isGenerated, isListed, listedLinkCount, particleCount } from '../scene/bodies/index.ts';
import { builtInScene, DEFAULT_SCENE } from '../scene/catalogue.ts';
import { cropped } from '../scene/downsize.ts';
import type { Scene } from '../scene/schema.ts';
import type { ExportContext } from './engine/engine.ts';
import type { Session } from './session.ts';
import { notify } from './ui/notices.ts';

const SAVE_AFTER_MS = 400;
/** Ends a link whose count nobody chose, so that each adapter may start with what suits it. */
const FIT = '&fit';
/** More would pass the length that browsers allow an address. */
const MOST_LISTED = 10_000;

function listedIn({ bodies }: Scene): number {
  return bodies.reduce(
    (sum, body) => sum + (isListed(body) ? body.positions.length : 0) + listedLinkCount(body),
    0,
  );
}

/**
 * Keeps the scene in the page's address: `#NAME` while it is a built-in one, and the whole of it once changed.
 * It fires `open` when it has opened one.
 */
export class Address extends EventTarget {
  private readonly session: Session;
  /** The scene that the address stands for. */
  private saved: Scene | undefined;
  private builtIn: { name: string; scene: Scene } | undefined;
  private fits = false;
  private timer: ReturnType<typeof setTimeout> | undefined;

  constructor(session: Session) {
    super();
    this.session = session;
    session.addEventListener('change', () => {
      clearTimeout(this.timer);
      this.timer = setTimeout(() => {
        // A scene too large for a link is no fault until a link is asked for.
        if (session.scene !== this.saved && !session.standsIn) this.save().catch(() => undefined);
      }, SAVE_AFTER_MS);
    });
  }

  /** The running scene's name, if it is a built-in one and unchanged. */
  builtInName(): string | undefined {
    return this.builtIn?.scene === this.session.scene ? this.builtIn.name : undefined;
  }

  async open(fragment: string): Promise<void> {
    const name = isShareCode(fragment) ? undefined : fragment || DEFAULT_SCENE;
    const whole = name ? builtInScene(name) : await decodeShareCode(fragment.replace(FIT, ''));
    await this.start(whole, name !== undefined || fragment.endsWith(FIT));
    this.saved = this.session.scene;
    this.opened(name);
  }

  /** Opens a scene from a file as a new entry in the history. One that is restored keeps all its particles. */
  async adopt(scene: Scene, restore?: (loan: ExportContext) => Promise<void>): Promise<void> {
    await (restore ? this.session.open(scene, undefined, restore) : this.start(scene, false));
    if (restore) notify('count');
    history.pushState(null, '', '#');
    this.fits = false;
    this.opened();
  }

  private opened(name?: string): void {
    this.builtIn = name ? { name, scene: this.session.scene } : undefined;
    this.dispatchEvent(new Event('open'));
  }

  private async start(whole: Scene, fits: boolean): Promise<void> {
    const { session } = this;
    const { kind } = session.engine;
    // Each tile of a comparison has all the particles.
    const fluidCount = Math.floor(session.engine.fluidCount / Math.max(1, whole.view.compare.length));
    const scene = kind === 'cpu' ? cropped(whole, fluidCount) : whole;
    const generated = particleCount(scene.bodies.filter(isGenerated));
    const crowded = generated > fluidCount;
    // A chosen count is part of what was shared, and is cut only where it could not run at all.
    const thins = crowded && (fits || kind === 'cpu');
    await session.open(scene, thins ? particleCount(scene.bodies) - generated + fluidCount : undefined);

    const total = particleCount(whole.bodies);
    const outcome = kind === 'cpu' ? 'are cut to what the CPU can run' : 'will be slow on this adapter';
    const tells = (crowded && !fits) || particleCount(scene.bodies) < total;
    notify('count', tells ? `The scene's ${total.toLocaleString('en')} particles ${outcome}.` : '');
    this.fits = fits;
  }

  /** Opens a built-in scene as a new entry in the history. */
  go(name: string): Promise<void> {
    history.pushState(null, '', `#${name}`);
    return this.open(name);
  }

  /** Returns the link. */
  async save(): Promise<string> {
    const { session } = this;
    await session.settled();
    const scene = (this.saved = session.scene);
    if (listedIn(scene) > MOST_LISTED)
      throw new InputError(
        `found ${listedIn(scene)} listed particles and links; allowed in a link: at most ${MOST_LISTED}. Save the scene under Files instead.`,
      );
    const fragment = session.countChosen
      ? await encodeShareCode(scene)
      : (await encodeShareCode(session.withFullCounts())) + (this.fits ? FIT : '');
    if (scene === session.scene && !session.standsIn) history.replaceState(null, '', `#${fragment}`);
    return new URL(`#${fragment}`, location.href).href;
  }
}
