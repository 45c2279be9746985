import { decodeShareCode, encodeShareCode, isShareCode } from '../io/share-link.ts';
import { isGenerated, particleCount } from '../scene/bodies/index.ts';
import { builtInScene, DEFAULT_SCENE } from '../scene/catalogue.ts';
import type { Scene } from '../scene/schema.ts';
import { notify } from './notices.ts';
import type { Session } from './session.ts';

const SAVE_AFTER_MS = 400;

/** Keeps the scene in the page's address: `#NAME` while it is a built-in one, and the whole of it once changed. */
export class Address {
  private readonly session: Session;
  /** The scene that the address stands for. */
  private saved: Scene | undefined;
  private timer: ReturnType<typeof setTimeout> | undefined;

  constructor(session: Session) {
    this.session = session;
    session.addEventListener('change', () => {
      clearTimeout(this.timer);
      this.timer = setTimeout(() => session.scene !== this.saved && void this.save(), SAVE_AFTER_MS);
    });
  }

  async open(fragment: string): Promise<void> {
    const { engine } = this.session;
    const shared = isShareCode(fragment);
    const scene = shared ? await decodeShareCode(fragment) : builtInScene(fragment || DEFAULT_SCENE);
    const generated = particleCount(scene.bodies.filter(isGenerated));
    // A link's count is part of what was shared, and is cut only where it could not run at all.
    const thins = generated > engine.fluidCount && (!shared || engine.kind === 'cpu');
    await this.session.open(
      scene,
      thins ? particleCount(scene.bodies) - generated + engine.fluidCount : undefined,
    );
    notify(
      'count',
      thins && shared
        ? `The link's ${generated.toLocaleString('en')} particles are cut to what the CPU can run.`
        : '',
    );
    this.saved = this.session.scene;
  }

  /** Returns the link. */
  async save(): Promise<string> {
    const scene = (this.saved = this.session.scene);
    const code = await encodeShareCode(scene);
    if (scene === this.session.scene) history.replaceState(null, '', `#${code}`);
    return new URL(`#${code}`, location.href).href;
  }
}
