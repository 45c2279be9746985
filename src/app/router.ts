import { InputError } from '../core/errors.ts';
import { decodeShareCode, encodeShareCode, isShareCode, STORED_PREFIX } from '../io/share-link.ts';
import { isGenerated, particleCount } from '../scene/bodies/index.ts';
import firstScene from '../scene/catalogue/orbits.json';
import { parseScene } from '../scene/parse.ts';
import { cropped } from '../scene/downsize.ts';
import type { Scene } from '../scene/schema.ts';
import type { ExportContext } from './export/context.ts';
import type { Session } from './session.ts';
import { notify } from './ui/notices.ts';

const DEFAULT_SCENE = 'orbits';
const SAVE_DEBOUNCE_MS = 400;
/** The part of a link whose particle count the user did not set. Each adapter then starts with a count that suits it. */
const FIT = 'fit';

const storedScenes = (): Promise<typeof import('./storage/stored-scene.ts')> =>
  import('./storage/stored-scene.ts');

/** The first frame does not wait for the other scenes to download. */
async function sceneNamed(name: string): Promise<Scene> {
  if (name === DEFAULT_SCENE) return parseScene(firstScene);
  return (await import('../scene/catalogue.ts')).builtInScene(name);
}

/**
 * Keeps the scene in the URL's fragment, which is `SCENE(&PART)*`. The scene is the name of an unchanged built-in one,
 * a share code, or a stored scene's code. It fires `open` after it has opened a scene.
 */
export class Router extends EventTarget {
  /** The parts that the scene was opened with. */
  parts = new URLSearchParams();
  /** The scene as it was opened, which its parts refer to. */
  openedScene!: Scene;
  /** For each `&NAME=VALUE` part, the function that gives its value in a link to the scene, or nothing to leave it out. */
  readonly partWriters = new Map<string, (scene: Scene) => Promise<string | undefined>>();
  private readonly session: Session;
  /** The scene that the URL currently encodes. */
  private saved: Scene | undefined;
  private builtIn: { name: string; scene: Scene } | undefined;
  private fitsAdapter = false;
  /** While a scene opens, the URL is already its own, and the old scene must not be written over it. */
  private opening = 0;
  /** The URL's fragment as this last saw it. Another one is the user's, whose `hashchange` has yet to fire. */
  private knownHash = location.hash;
  private timer: ReturnType<typeof setTimeout> | undefined;

  constructor(session: Session) {
    super();
    this.session = session;
    session.addEventListener('change', () => session.scene !== this.saved && this.saveSoon());
  }

  /** Brings the URL up to date once the user has paused. */
  saveSoon(): void {
    clearTimeout(this.timer);
    // A scene that gets no link has a notice of its own.
    this.timer = setTimeout(
      () => void this.save(this.builtInName()).catch(() => undefined),
      SAVE_DEBOUNCE_MS,
    );
  }

  /** The running scene's name, if it is a built-in one and unchanged. */
  builtInName(): string | undefined {
    return this.builtIn?.scene === this.session.scene ? this.builtIn.name : undefined;
  }

  async open(fragment: string): Promise<void> {
    const code = fragment.split('&')[0]!;
    const parts = new URLSearchParams(fragment.slice(code.length));
    const isStored = code.startsWith(STORED_PREFIX);
    const name = isStored || isShareCode(code) ? undefined : code || DEFAULT_SCENE;
    this.knownHash = location.hash;
    this.opening++;
    try {
      const original = isStored
        ? (await storedScenes()).loadScene(code)
        : name
          ? sceneNamed(name)
          : decodeShareCode(code);
      await this.start(await original, name !== undefined || parts.has(FIT));
    } finally {
      this.opening--;
      clearTimeout(this.timer);
    }
    this.saved = this.session.scene;
    this.notifyOpen(name, parts);
  }

  /**
   * Opens a scene from a file as a new history entry. A checkpoint's scene (`restore`) is never downsized. With
   * `fitsAdapter`, the count is one that suits the adapter.
   */
  async openFromFile(
    scene: Scene,
    restore?: (context: ExportContext) => Promise<void>,
    fitsAdapter = false,
  ): Promise<void> {
    await (restore ? this.session.open(scene, undefined, restore) : this.start(scene, fitsAdapter));
    if (restore) notify('count');
    history.pushState(null, '', '#');
    this.knownHash = location.hash;
    this.fitsAdapter = fitsAdapter;
    this.notifyOpen();
    void this.save().catch(() => undefined);
  }

  private notifyOpen(name?: string, parts = new URLSearchParams()): void {
    this.parts = parts;
    this.openedScene = this.linkedScene();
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

  showInAddressBar(link: string): void {
    history.replaceState(null, '', link);
    this.knownHash = location.hash;
  }

  /** The running scene as a link holds it. */
  private linkedScene(): Scene {
    const { session } = this;
    return session.isCountUserSet ? session.scene : session.withOriginalCounts();
  }

  /**
   * Writes the running scene into the URL, as `name` if given, and returns the share link. A scene that is too large
   * for one is stored in the browser, and then it throws.
   */
  async save(name?: string): Promise<string> {
    const { session } = this;
    await session.settled();
    const [scene, linked] = [(this.saved = session.scene), this.linkedScene()];
    const isNamed = name && name === this.builtInName();
    let suffix = this.fitsAdapter && !session.isCountUserSet && !isNamed ? `&${FIT}` : '';
    for (const [part, write] of this.partWriters) {
      const value = await write(linked);
      if (value) suffix += `&${part}=${value}`;
    }
    const code = isNamed
      ? name
      : await ([...scene.bodies, ...scene.colliders].some(
          (entry) => 'positions' in entry || 'vertices' in entry,
        )
          ? (await storedScenes()).encodeOrStore(linked)
          : encodeShareCode(linked));
    const fragment = `#${code}${suffix}`;
    if (scene === session.scene && !this.opening && location.hash === this.knownHash)
      this.showInAddressBar(fragment);
    if (code.startsWith(STORED_PREFIX))
      throw new InputError('This scene is too large for a link. Save the scene under Files instead.');
    return new URL(fragment, location.href).href;
  }
}
