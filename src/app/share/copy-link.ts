import { encodeEdits } from '../../io/link-edits.ts';
import { LIMITS } from '../../scene/limits.ts';
import type { Router } from '../router.ts';
import type { Run } from '../run.ts';
import type { Session } from '../session.ts';
import { notify, reportErrors } from '../ui/notices.ts';

/** A notice that says nothing unexpected goes after this long. */
const PLAIN_NOTICE_MS = 4000;

let timer: ReturnType<typeof setTimeout> | undefined;

/** What the run has that no link holds. */
function leftOut({ isResumed, grabbedAt, edits }: Run): string | undefined {
  if (isResumed) return "the checkpoint's state";
  if (edits.length > LIMITS.linkEdits) return 'so many edits of a running scene';
  return grabbedAt === undefined ? undefined : 'what you moved by hand';
}

/** Copies the link, and says whether it will show what the sender sees. With `replays`, it holds the run's edits. */
export async function copyLink(session: Session, router: Router, replays = true): Promise<void> {
  let link = await router.save();
  const { run } = session;
  const [missing, { length }] = [leftOut(run), run.edits];
  const holdsEdits = replays && length > 0 && length <= LIMITS.linkEdits && !run.isResumed;
  // During a replay the link has the sender's edits already.
  if (holdsEdits && !link.includes('&edits=')) link += `&edits=${await encodeEdits(run.edits)}`;
  if (!holdsEdits && length > 0) link = link.replace(/&edits=[^&]*/, '');
  const outcome = await navigator.clipboard?.writeText(link).then(
    () => 'Link copied.',
    () => undefined,
  );
  if (!outcome) router.showInAddressBar(link);

  const seconds = Number(run.edits.at(-1)?.time.toPrecision(3));
  const contents = holdsEdits
    ? `It replays your edits from the start, the last at t = ${seconds} s.`
    : length > 0 && !missing
      ? 'It starts with the present values, so it will differ from this run.'
      : 'It restores this scene and camera.';
  const difference = missing ? ` It will differ from this run, since it does not hold ${missing}.` : '';
  const without = {
    label: 'Copy without the edits',
    run: () => reportErrors(copyLink(session, router, false)),
  };
  notify(
    'link',
    `${outcome ?? 'The link is in the address bar: copy it from there.'} ${contents}${difference}`,
    holdsEdits ? without : undefined,
  );
  clearTimeout(timer);
  if (!run.disturbance) timer = setTimeout(() => notify('link'), PLAIN_NOTICE_MS);
}
