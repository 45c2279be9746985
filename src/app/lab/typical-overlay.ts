// Draws typical flights over the live view, while `view.typicalFlights` is set.
import { messageOf } from '../../core/errors.ts';
import { flightsSvg } from '../../figures/flights-figure.ts';
import type { TypicalFlight } from '../../lab/typical-flights.ts';
import type { Scene } from '../../scene/schema.ts';
import { samePhysics } from '../../simulation/structure.ts';
import type { Session } from '../session.ts';
import { byId } from '../ui/dom.ts';
import { notify } from '../ui/notices.ts';
import { JobRunner } from './job-runner.ts';
import { showSvg } from './results.ts';

/** Flights are sought once a slider has rested this long, in ms. */
const DEBOUNCE_MS = 250;

let jobs: JobRunner | undefined;
let latest: { scene: Scene; running: AbortController; flights: Promise<TypicalFlight[]> } | undefined;

/** A scene's typical flights. The last scene's are kept, so that a saved picture has those on the screen. */
export function typicalFlightsOf(scene: Scene): Promise<TypicalFlight[]> {
  if (latest && samePhysics(latest.scene, scene)) return latest.flights;
  latest?.running.abort();
  const running = new AbortController();
  const flights = new Promise<TypicalFlight[]>((resolve, reject) =>
    setTimeout(
      () => void jobs!.run('typicalFlights', [scene], { signal: running.signal }, resolve).catch(reject),
      DEBOUNCE_MS,
    ),
  );
  latest = { scene, running, flights };
  return flights;
}

export function showTypicalFlights(session: Session): void {
  jobs = new JobRunner(session);
  const [stage, overlay] = [
    byId('stage'),
    Object.assign(document.createElement('div'), { className: 'trajectories', ariaHidden: 'true' }),
  ];
  stage.append(overlay);
  let shown: Scene | undefined;

  async function update(): Promise<void> {
    const { scene } = session;
    const isWanted = scene.view.typicalFlights && scene.view.compare.length === 0;
    if (!isWanted || !shown || !samePhysics(shown, scene)) {
      overlay.replaceChildren();
      notify('flights', isWanted ? 'Finding typical flights…' : '');
    }
    if (!isWanted) return;
    const flights = await typicalFlightsOf(scene).catch(messageOf);
    if (scene !== session.scene) return;
    shown = scene;
    notify('flights', typeof flights === 'string' ? `No typical flights. ${flights}` : '');
    if (typeof flights !== 'string')
      showSvg(
        overlay,
        flightsSvg(session.framedScene, flights, { width: stage.clientWidth, height: stage.clientHeight }),
      );
  }
  for (const type of ['change', 'framing']) session.addEventListener(type, () => void update());
  new ResizeObserver(() => void update()).observe(stage);
}
