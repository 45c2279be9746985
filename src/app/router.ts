import { InputError } from '../core/errors.ts';
import { decodeShareCode, encodeShareCode, isShareCode } from '../io/share-link.ts';
import { isGenerated, isListed, listedLinkCount, particleCount } from '../scene/bodies/index.ts';
import firstScene from '../scene/catalogue/orbits.json';
import { parseScene } from '../scene/parse.ts';
import { cropped } from '../scene/downsize.ts';
import type { Scene } from '../scene/schema.ts';
import type { ExportContext } from './export/context.ts';
import type { Session } from './session.ts';
import { notify } from './ui/notices.ts';

const DEFAULT_SCENE = 'orbits';
const SAVE_DEBOUNCE_MS = 400;
/**
 * The suffix of a link whose particle count the user did not set. Each adapter then starts with a count that suits it.
 */
const FIT_SUFFIX = '&fit';
/** The most listed particles and links in a share link. More would exceed the browsers' limits on a URL's length. */
const MAX_LISTED = 10_000;

function listedCount({ bodies }: Scene): number {
  return bodies.reduce(
    (sum, body) => sum + (isListed(body) ? body.positions.length : 0) + listedLinkCount(body),
    0,
  );
}

/** The first frame does not wait for the other scenes to download. */
async function sceneNamed(name: string): Promise<Scene> {
  if (name === DEFAULT_SCENE) return parseScene(firstScene);
  return (await import('../scene/catalogue.ts')).builtInScene(name);
}

/**
 * Keeps the scene in the URL's fragment: `#NAME` for an unchanged built-in scene, and otherwise a share code. It fires
 * `open` after it has opened a scene.
 */
export class Router extends EventTarget {
  private readonly session: Session;
  /** The scene that the URL currently encodes. */
  private saved: Scene | undefined;
  private builtIn: { name: string; scene: Scene } | undefined;
  private fitsAdapter = false;
  private timer: ReturnType<typeof setTimeout> | undefined;

  constructor(session: Session) {
    super();
    this.session = session;
    session.addEventListener('change', () => {
      clearTimeout(this.timer);
      this.timer = setTimeout(() => {
        // A scene that is too large for a link is reported only when the user presses Copy link.
        if (session.scene !== this.saved && !session.isTemporary) this.save().catch(() => undefined);
      }, SAVE_DEBOUNCE_MS);
    });
  }

  /** The running scene's name, if it is a built-in one and unchanged. */
  builtInName(): string | undefined {
    return this.builtIn?.scene === this.session.scene ? this.builtIn.name : undefined;
  }

  async open(fragment: string): Promise<void> {
    const name = isShareCode(fragment) ? undefined : fragment || DEFAULT_SCENE;
    const original = await (name ? sceneNamed(name) : decodeShareCode(fragment.replace(FIT_SUFFIX, '')));
    await this.start(original, name !== undefined || fragment.endsWith(FIT_SUFFIX));
    this.saved = this.session.scene;
    this.notifyOpen(name);
  }

  /** Opens a scene from a file as a new history entry. A checkpoint's scene (`restore`) is never downsized. */
  async openFromFile(scene: Scene, restore?: (context: ExportContext) => Promise<void>): Promise<void> {
    await (restore ? this.session.open(scene, undefined, restore) : this.start(scene, false));
    if (restore) notify('count');
    history.pushState(null, '', '#');
    this.fitsAdapter = false;
    this.notifyOpen();
  }

  private notifyOpen(name?: string): void {
    this.builtIn = name ? { name, scene: this.session.scene } : undefined;
    this.dispatchEvent(new Event('open'));
  }

  private async start(original: Scene, fitsAdapter: boolean): Promise<void> {
    const { session } = this;
    const { kind } = session.engine;
    // Each tile of a comparison has all the particles.
    const interactiveCount = Math.floor(
      session.engine.interactiveCount / Math.max(1, original.view.compare.length),
    );
    const scene = kind === 'cpu' ? cropped(original, interactiveCount) : original;
    const generated = particleCount(scene.bodies.filter(isGenerated));
    const exceedsAdapter = generated > interactiveCount;
    // A count that the user set is part of the shared scene, so it is reduced only on the CPU, which could not run it.
    const shouldDownsize = exceedsAdapter && (fitsAdapter || kind === 'cpu');
    await session.open(
      scene,
      shouldDownsize ? particleCount(scene.bodies) - generated + interactiveCount : undefined,
    );

    const total = particleCount(original.bodies);
    const outcome = kind === 'cpu' ? 'are cut to what the CPU can run' : 'will be slow on this adapter';
    const shouldNotify = (exceedsAdapter && !fitsAdapter) || particleCount(scene.bodies) < total;
    notify('count', shouldNotify ? `The scene's ${total.toLocaleString('en')} particles ${outcome}.` : '');
    this.fitsAdapter = fitsAdapter;
  }

  /** Opens a built-in scene as a new entry in the history. */
  navigate(name: string): Promise<void> {
    history.pushState(null, '', `#${name}`);
    return this.open(name);
  }

  /** Writes the running scene into the URL, and returns the share link. */
  async save(): Promise<string> {
    const { session } = this;
    await session.settled();
    const scene = (this.saved = session.scene);
    if (listedCount(scene) > MAX_LISTED)
      throw new InputError(
        `found ${listedCount(scene)} listed particles and links; allowed in a link: at most ${MAX_LISTED}. Save the scene under Files instead.`,
      );
    const fragment = session.isCountUserSet
      ? await encodeShareCode(scene)
      : (await encodeShareCode(session.withOriginalCounts())) + (this.fitsAdapter ? FIT_SUFFIX : '');
    if (scene === session.scene && !session.isTemporary) history.replaceState(null, '', `#${fragment}`);
    return new URL(`#${fragment}`, location.href).href;
  }
}
