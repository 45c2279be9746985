import { messageOf } from '../core/errors.ts';
import { notify } from './ui/notices.ts';
import { openEngine } from './engine/open-engine.ts';
import type { Session } from './session.ts';

/** Failures this close together count as one trouble that will not go away. */
const STREAK_MS = 60_000;
const MOST_RESTARTS = 2;

/** When the engine fails, as when its device is lost, starts the user's scene on a new one and says so. */
export function recoverFromFailures(session: Session): void {
  let streak = 0;
  let lastAt = -Infinity;

  async function recover(): Promise<void> {
    streak = performance.now() - lastAt < STREAK_MS ? streak + 1 : 1;
    lastAt = performance.now();
    const happened = `The simulation stopped at t = ${session.time.toFixed(1)} s. ${session.failure!.message}`;
    const stuck = 'Files can still save the scene. Reload the page to try again.';
    if (streak > MOST_RESTARTS) return notify('failure', `${happened}\nIt keeps happening. ${stuck}`);
    notify('failure', `${happened}\nStarting again…`);
    if (streak > 1) session.setPaused(true);
    try {
      await session.replaceEngine(() => openEngine((engine, error) => session.fail(engine, error)));
      const advice = streak > 1 ? ' It is paused, since this has happened twice: try fewer particles.' : '';
      if (!session.failure) notify('failure', `${happened}\nYour scene is back at its start.${advice}`);
    } catch (error) {
      notify('failure', `${happened}\nIt could not start again: ${messageOf(error)}\n${stuck}`);
    }
  }

  session.addEventListener('failure', () => void recover());
  if (session.failure) void recover();
}
