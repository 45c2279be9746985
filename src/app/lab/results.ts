import { sidecarOf, type Provenance } from '../../io/provenance.ts';
import {
  describeConvergence,
  describeConvergenceCheck,
  type ConvergenceCheck,
} from '../../lab/convergence.ts';
import { download } from '../export/sink.ts';
import { byId, textElement } from '../ui/dom.ts';

/** Shows the verdict of a convergence check, and below it the statistics that changed. */
export function showConvergence(
  id: string,
  checks: readonly { label: string; rechecks: ConvergenceCheck[] }[],
): void {
  const all = checks.flatMap(({ rechecks }) => rechecks);
  const moved = checks.flatMap(({ label, rechecks }) =>
    rechecks.filter((each) => each.moved).map((each) => `▼ ${label}${describeConvergenceCheck(each)}`),
  );
  byId(id).replaceChildren(
    ...(checks.length > 0
      ? [textElement('p', describeConvergence(all), moved.length > 0 ? 'problem' : 'good')]
      : []),
    ...moved.map((line) => textElement('p', line)),
  );
}

/** Downloads a CSV file and its provenance sidecar. */
export async function downloadCsv(
  name: string,
  chunks: Iterable<string>,
  provenance: Promise<Provenance>,
): Promise<void> {
  await download({ name, chunks });
  await download(sidecarOf(name, await provenance));
}

/** The markup is safe to insert: src/figures generates it, and escapes all text that comes from a scene. */
export function showSvg(container: HTMLElement, markup: string): void {
  container.replaceChildren(new DOMParser().parseFromString(markup, 'image/svg+xml').documentElement);
}
