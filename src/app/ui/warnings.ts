import { withSettings } from '../../scene/edit.ts';
import type { Warning } from '../../scene/warnings/remedies.ts';
import { diagnoseScene } from '../../scene/warnings/index.ts';
import { hasRigidLinks } from '../../simulation/accuracy/link-strain.ts';
import { samePhysics } from '../../simulation/structure.ts';
import type { EngineStatus } from '../engine/engine.ts';
import type { Session } from '../session.ts';
import { notify, reportErrors, type Topic } from './notices.ts';

/** The least time between two measurements, in ms. */
const MEASUREMENT_INTERVAL_MS = 1500;
/** A slow measurement is followed by a pause this many times as long, so that it does not slow the picture. */
const PAUSE_FACTOR = 10;

function stepOf({ settings }: Warning): number {
  return (settings.dt as number | undefined) ?? Infinity;
}

/** Shows warnings in one notice, with a button that applies their remedies and restarts the scene. */
function showWarnings(session: Session, topic: Topic, warnings: readonly Warning[]): void {
  // A later setting overrides an earlier one, so the shortest step goes last.
  const settings = warnings
    .toSorted((one, other) => stepOf(other) - stepOf(one))
    .flatMap((warning) =>
      Object.entries(warning.settings).map(([path, value]) => `${path}=${JSON.stringify(value)}`),
    );
  const apply = (): void =>
    reportErrors(session.edit((scene) => withSettings(scene, settings)).then(() => session.reset()));
  const text = warnings.map(({ message }) => message).join('\n');
  notify(topic, text, settings.length > 0 ? { label: 'Apply and restart', run: apply } : undefined);
}

/**
 * Shows the scene's warnings, measures the run's accuracy now and then, and returns the listener for its status. A warning is
 * replaced only by one that needs under half its step, so that the notice stays still while the counts grow.
 */
export function watchAccuracy(session: Session): (status: EngineStatus) => void {
  const shown = new Map<Warning['kind'], Warning>();
  let { run, scene } = session;
  let latest: EngineStatus | undefined;
  let measured = { flags: 0, steps: 0 };

  session.addEventListener('change', () => {
    if (run !== session.run) {
      shown.clear();
      [latest, measured] = [undefined, { flags: 0, steps: 0 }];
    } else if (shown.has('linkStrain') && !samePhysics(scene, session.scene)) shown.delete('linkStrain');
    ({ run, scene } = session);
    showWarnings(session, 'warning', diagnoseScene(scene));
    showWarnings(session, 'accuracy', [...shown.values()]);
  });

  async function measure(): Promise<void> {
    if (!latest || session.failure || session.isExporting) return;
    const now = { flags: latest.stepTooLong + latest.roundingLoss, steps: latest.steps };
    // A drag can stretch links at any step, so they are not judged after one.
    const judgesLinks = run.grabbedAt === undefined && scene.bodies.some(hasRigidLinks);
    if (now.flags === measured.flags && (!judgesLinks || now.steps === measured.steps)) return;
    measured = now;
    const measuredRun = run;
    const warnings = await session.diagnose();
    if (measuredRun !== session.run) return;
    for (const warning of warnings) {
      // The scene's own warning may have predicted this one.
      const earlier =
        shown.get(warning.kind) ?? diagnoseScene(scene).find(({ kind }) => kind === warning.kind);
      if (warning.kind === 'linkStrain' && run.grabbedAt !== undefined) continue;
      if (earlier && !(stepOf(warning) < 0.5 * stepOf(earlier))) continue;
      shown.set(warning.kind, {
        ...warning,
        message: `By t = ${Number(session.time.toPrecision(3))} s: ${warning.message}`,
      });
    }
    showWarnings(session, 'accuracy', [...shown.values()]);
  }

  function measureAndPause(): void {
    const { engine } = session;
    const began = performance.now();
    const pauseMs = (): number =>
      Math.max(MEASUREMENT_INTERVAL_MS, PAUSE_FACTOR * (performance.now() - began));
    void measure()
      .catch((error: unknown) => session.fail(engine, error))
      .then(() => setTimeout(measureAndPause, pauseMs()));
  }
  showWarnings(session, 'warning', diagnoseScene(scene));
  measureAndPause();
  return (status) => void (latest = status);
}
