import { messageOf } from '../../core/errors.ts';
import type { Trajectory } from '../../lab/map/replay.ts';
import { eventNamesOf } from '../../scene/fates.ts';
import { isAdaptive } from '../../scene/flights.ts';
import type { Scene } from '../../scene/schema.ts';
import { accuracyWarnings } from '../../simulation/accuracy/warnings.ts';
import { byId } from '../ui/dom.ts';
import type { JobRunner } from './job-runner.ts';
import type { StudiedScene } from './studied-scene.ts';

function describeFate(scene: Scene, { fate, event, fateTime }: Trajectory): string {
  const name = eventNamesOf(scene)[event - 1];
  return fate === 'flying'
    ? 'still flying'
    : `${fate}${name ? ` (${name})` : ''} after ${fateTime.toFixed(2)} s`;
}

/** Flies the particle that the user has clicked in a map or a section, in the live view. */
export class Replayer {
  private readonly studied: StudiedScene;
  private readonly jobs: JobRunner;
  private running: AbortController | undefined;

  constructor(studied: StudiedScene, jobs: JobRunner) {
    this.studied = studied;
    this.jobs = jobs;
  }

  cancel(): void {
    this.running?.abort();
  }

  /** `scene` has the one particle, and `label` says which it is. */
  fly(scene: Scene, label: string): void {
    const showStatus = (message: string): void =>
      void (byId('map-replay').textContent = `${label}: ${message}`);
    this.cancel();
    const { signal } = (this.running = new AbortController());
    showStatus('flying…');
    this.jobs
      .run('replay', [scene], { signal }, (flight) => {
        const onGpu = this.studied.source.backend === 'gpu';
        const { found, reference } = flight;
        const counts = {
          stepTooLong: Math.max(found.stepTooLong, reference.stepTooLong),
          roundingLoss: found.roundingLoss,
        };
        const warnings = accuracyWarnings(flight.scene, counts, 1, 'flights');
        const fates = onGpu
          ? `${describeFate(scene, found)} on the GPU (solid), and ${describeFate(scene, reference)} on the CPU (dashed).`
          : `${describeFate(scene, reference)}.`;
        const note = isAdaptive(flight.scene) ? ['The dot takes fixed steps, and may leave the line.'] : [];
        showStatus([fates, ...note, ...warnings.map(({ message }) => message)].join(' '));
        this.studied.replay(flight).catch((error: unknown) => showStatus(messageOf(error)));
      })
      .catch((error: unknown) => signal.aborted || showStatus(messageOf(error)));
  }
}
