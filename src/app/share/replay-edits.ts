import { decodeEdits } from '../../io/link-edits.ts';
import { withSettings } from '../../scene/edit.ts';
import type { Router } from '../router.ts';
import type { Session } from '../session.ts';
import { notify, reportErrors } from '../ui/notices.ts';

/**
 * Takes the scene that a link has opened back to the start of its sender's run, and makes each of their edits at its
 * step. A restart ends the replay with the values that it would have ended on.
 */
export async function replayEdits(session: Session, router: Router, code: string): Promise<void> {
  const replay = new AbortController();
  const { signal } = replay;
  session.addEventListener('open', () => replay.abort(), { signal });
  signal.addEventListener('abort', () => {
    router.partWriters.delete('edits');
    notify('replay');
  });
  const apply = (settings: string[], restarts = false): Promise<void> =>
    session.edit((scene) => (signal.aborted ? scene : withSettings(scene, settings)), {
      restarts,
      isUndoable: false,
    });

  let wake: (() => void) | undefined;
  for (const type of ['stop', 'change']) session.addEventListener(type, () => wake?.(), { signal });

  try {
    const { start, edits } = await decodeEdits(code);
    if (signal.aborted) return;
    // The scene has values from the middle of the replay, so a reload needs the edits too.
    router.partWriters.set('edits', async () => code);
    await apply(start, true);
    const { run } = session;
    const skip = { label: 'Start with their last values', run: () => reportErrors(session.reset()) };
    const seconds = Number(edits.at(-1)?.time.toPrecision(3));
    if (!signal.aborted && seconds > 0)
      notify('replay', `The link replays its sender's edits, the last at t = ${seconds} s.`, skip);

    for (const [index, { step, set }] of edits.entries()) {
      run.stopAtStep = Math.max(step, run.steps);
      while (run.steps < step && session.run === run) await new Promise<void>((resolve) => (wake = resolve));
      if (session.run !== run)
        return await apply(
          edits.slice(index).flatMap((edit) => edit.set),
          true,
        );
      await apply(set);
    }
  } finally {
    if (!signal.aborted) session.run.stopAtStep = Infinity;
    replay.abort();
  }
}
