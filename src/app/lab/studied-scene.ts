import type { ResultSource } from '../../io/result-header.ts';
import type { Replay } from '../../lab/map/replay.ts';
import { PALETTES } from '../../render/palettes.ts';
import { isGenerated, particleCount } from '../../scene/bodies/index.ts';
import { withCount } from '../../scene/edit.ts';
import type { Scene } from '../../scene/schema.ts';
import { FATES } from '../../simulation/fates.ts';
import type { Session } from '../session.ts';
import { byId } from '../ui/dom.ts';
import { readNumber } from '../ui/forms.ts';
import { reportErrors } from '../ui/notices.ts';
import { showTrajectories } from './trajectory-overlay.ts';

/** A scene with its original particle counts, and the total that the live view runs it with. */
export interface SceneWithCount {
  scene: Scene;
  count: number;
}

/**
 * The scene that the laboratory studies. It is the live view's scene, and is set aside while that view replays a
 * flight.
 */
export class StudiedScene {
  readonly session: Session;
  private beforeReplay: SceneWithCount | undefined;
  private overlay: AbortController | undefined;

  constructor(session: Session) {
    this.session = session;
    byId('map-back').addEventListener('click', () => this.leaveReplay());
  }

  get source(): ResultSource {
    const { kind, adapter } = this.session.engine;
    return { backend: kind === 'cpu' ? 'cpu' : 'gpu', adapter };
  }

  get scene(): Scene {
    return this.withLiveCount().scene;
  }

  /** The scene with the total count that an input gives, unless it generates no particles. */
  withTotal(inputId: string): Scene {
    const { scene } = this;
    return scene.bodies.some(isGenerated) ? withCount(scene, readNumber(inputId)) : scene;
  }

  withLiveCount(): SceneWithCount {
    const { session } = this;
    return (
      this.beforeReplay ?? { scene: session.withOriginalCounts(), count: particleCount(session.scene.bodies) }
    );
  }

  /** Starts a scene in the live view, as a comparison if `compare` lists settings. It ends any replay. */
  async show({ scene, count }: SceneWithCount, compare: string[] = []): Promise<void> {
    const { camera } = this.scene.name === scene.name ? this.scene.view : scene.view;
    await this.session.open({ ...scene, view: { ...scene.view, camera, compare } }, count);
    this.endReplay();
  }

  /** Returns the live view to the studied scene, if it is showing a replay. */
  leaveReplay(): void {
    if (this.beforeReplay) reportErrors(this.show(this.beforeReplay));
  }

  async replay(flight: Replay): Promise<void> {
    this.beforeReplay = this.withLiveCount();
    this.session.isTemporary = true;
    byId('map-back').hidden = false;
    const description = "The flight that you clicked, with the f64 reference's path dashed over it.";
    const scene = { ...flight.scene, description };
    await this.session.open(scene);
    this.overlay?.abort();
    this.overlay = new AbortController();
    const { found, reference, interval } = flight;
    const { cool, third, warm, fourth } = PALETTES[scene.view.palette];
    const lines = [
      {
        points: found.points,
        interval,
        strokeStyle: [cool, third, warm, fourth][FATES.indexOf(found.fate)]!,
        lineWidth: 4.5,
        dash: [],
      },
      {
        points: reference.points,
        interval,
        strokeStyle: found.fate === 'landed' ? '#146b4a' : '#fff',
        lineWidth: 1.6,
        dash: [6, 6],
      },
    ];
    showTrajectories(this.session, lines, this.overlay.signal);
  }

  endReplay(): void {
    this.beforeReplay = undefined;
    this.session.isTemporary = false;
    this.overlay?.abort();
    byId('map-back').hidden = true;
    byId('map-replay').textContent = '';
  }
}
