import { messageOf } from '../core/errors.ts';
import { notify } from './ui/notices.ts';
import { openEngine } from './engine/open-engine.ts';
import type { Session } from './session.ts';

/** Failures less than this far apart are counted as repeats of one fault. */
const REPEAT_WINDOW_MS = 60_000;
const MAX_RESTARTS = 2;

/** Restarts the scene on a new engine when the engine fails, such as after a lost device, and tells the user. */
export function recoverFromFailures(session: Session): void {
  let failureCount = 0;
  let lastFailureAt = -Infinity;

  async function recover(): Promise<void> {
    failureCount = performance.now() - lastFailureAt < REPEAT_WINDOW_MS ? failureCount + 1 : 1;
    lastFailureAt = performance.now();
    const summary = `The simulation stopped at t = ${session.time.toFixed(1)} s. ${session.failure!.message}`;
    const reloadAdvice = 'You can still save the scene under Files. Reload the page to try again.';
    if (failureCount > MAX_RESTARTS)
      return notify('failure', `${summary}\nIt keeps happening. ${reloadAdvice}`);
    notify('failure', `${summary}\nRestarting…`);
    if (failureCount > 1) session.setPaused(true);
    try {
      await session.replaceEngine(() => openEngine((engine, error) => session.fail(engine, error)));
      const advice =
        failureCount > 1 ? ' It is paused, since this has happened twice: try fewer particles.' : '';
      if (!session.failure) notify('failure', `${summary}\nYour scene has been restarted.${advice}`);
    } catch (error) {
      notify('failure', `${summary}\nIt could not be restarted: ${messageOf(error)}\n${reloadAdvice}`);
    }
  }

  session.addEventListener('failure', () => void recover());
  if (session.failure) void recover();
}
