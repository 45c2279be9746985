import { messageOf } from '../../core/errors.ts';
import type { Replay, Trajectory } from '../../lab/map/replay.ts';
import { eventNamesOf } from '../../scene/fates.ts';
import { isAdaptive } from '../../scene/flights.ts';
import type { Scene } from '../../scene/schema.ts';
import { accuracyWarnings } from '../../simulation/accuracy/warnings.ts';
import type { Session } from '../session.ts';
import { byId } from '../ui/dom.ts';
import { inPanelWords } from '../ui/wording.ts';
import type { JobRunner } from './job-runner.ts';
import { ReplayView } from './replay-view.ts';

function describeFate(scene: Scene, { fate, event, fateTime }: Trajectory): string {
  const name = eventNamesOf(scene)[event - 1];
  return fate === 'flying'
    ? 'still flying'
    : `${fate}${name ? ` (${name})` : ''} after ${fateTime.toFixed(2)} s`;
}

function describeFlight({ scene, found, reference }: Replay, onGpu: boolean): string {
  const counts = {
    stepTooLong: Math.max(found.stepTooLong, reference.stepTooLong),
    roundingLoss: found.roundingLoss,
  };
  const warnings = accuracyWarnings(scene, counts, 1, 'flights');
  const fates = onGpu
    ? `${describeFate(scene, found)} on the GPU (solid), and ${describeFate(scene, reference)} on the CPU (dashed).`
    : `${describeFate(scene, reference)}.`;
  const note = isAdaptive(scene) ? ['The dot takes fixed steps, and may leave the line.'] : [];
  return [fates, ...note, ...warnings.map(({ message }) => inPanelWords(message, scene))].join(' ');
}

/** Flies the particle that the user has clicked in a map or a section, in a window over the user's own run. */
export class Replayer {
  private readonly session: Session;
  private readonly jobs: JobRunner;
  private readonly view: ReplayView;
  private running: AbortController | undefined;

  constructor(session: Session, jobs: JobRunner) {
    this.session = session;
    this.jobs = jobs;
    this.view = new ReplayView(session);
    byId('map-back').addEventListener('click', () => {
      this.close();
      byId('stage').focus();
    });
    addEventListener('keydown', ({ key, target }) => {
      if (key === 'Escape' && !byId('replay').hidden && !(target as Element).closest('dialog, #source'))
        this.close();
    });
    session.addEventListener('failure', () => this.close());
  }

  close(): void {
    this.running?.abort();
    this.view.hide();
    byId('map-replay').textContent = '';
  }

  /** `sceneOf` gives the scene with the one particle, and `label` says which it is. */
  fly(sceneOf: () => Scene, label: string): void {
    this.running?.abort();
    const { signal } = (this.running = new AbortController());
    const showStatus = (message: string): void =>
      void (byId('map-replay').textContent = `${label}: ${message}`);
    const fail = (error: unknown): void => {
      if (signal.aborted) return;
      this.close();
      showStatus(inPanelWords(messageOf(error), this.session.scene));
    };
    const play = async (): Promise<void> => {
      let flight!: Replay;
      await this.jobs.run('replay', [sceneOf()], { signal }, (result) => (flight = result));
      await this.view.play(flight, signal, fail);
      signal.throwIfAborted();
      showStatus(describeFlight(flight, this.session.engine.kind !== 'cpu'));
    };
    showStatus('flying…');
    this.view.show(label);
    play().catch(fail);
  }
}
