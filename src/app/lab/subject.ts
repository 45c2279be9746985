import type { ResultSource } from '../../io/result-header.ts';
import type { Replay } from '../../lab/map/replay.ts';
import { PALETTES } from '../../render/palettes.ts';
import { particleCount } from '../../scene/bodies/index.ts';
import type { Scene } from '../../scene/schema.ts';
import { FATES } from '../../simulation/fates.ts';
import type { Session } from '../session.ts';
import { byId } from '../ui/dom.ts';
import { attempt } from '../ui/notices.ts';
import { showLines } from './trails.ts';

/** A scene with its full counts, and the total that the live view ran it with. */
export interface Kept {
  scene: Scene;
  count: number;
}

/** The scene under study. It is the live one, except while a single flight is replayed in its place. */
export class Subject {
  readonly session: Session;
  private aside: Kept | undefined;
  private trails: AbortController | undefined;

  constructor(session: Session) {
    this.session = session;
    byId('map-back').addEventListener('click', () => this.back());
  }

  get origin(): ResultSource {
    const { kind, adapter } = this.session.engine;
    return { backend: kind === 'cpu' ? 'cpu' : 'gpu', adapter };
  }

  get scene(): Scene {
    return this.keep().scene;
  }

  keep(): Kept {
    const { session } = this;
    return this.aside ?? { scene: session.withFullCounts(), count: particleCount(session.scene.bodies) };
  }

  /** Starts a scene in the live view, alone. */
  async show({ scene, count }: Kept, compare: string[] = []): Promise<void> {
    const { camera } = this.scene.name === scene.name ? this.scene.view : scene.view;
    await this.session.open({ ...scene, view: { ...scene.view, camera, compare } }, count);
    this.endReplay();
  }

  /** Gives the live view back, if a replay has it. */
  back(): void {
    if (this.aside) attempt(this.show(this.aside));
  }

  async replay(flight: Replay): Promise<void> {
    this.aside = this.keep();
    this.session.standsIn = true;
    byId('map-back').hidden = false;
    const description = "The flight of one pixel of the map, with the f64 reference's path dashed over it.";
    const scene = { ...flight.scene, description };
    await this.session.open(scene);
    this.trails?.abort();
    this.trails = new AbortController();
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
    showLines(this.session, lines, this.trails.signal);
  }

  endReplay(): void {
    this.aside = undefined;
    this.session.standsIn = false;
    this.trails?.abort();
    byId('map-back').hidden = true;
    byId('map-replay').textContent = '';
  }
}
