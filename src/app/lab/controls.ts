import { InputError, messageOf } from '../../core/errors.ts';
import type { TaskOptions } from '../../core/task.ts';
import { sidecarOf, type Provenance } from '../../io/provenance.ts';
import { parametersOf, type Parameter } from '../../lab/parameter.ts';
import {
  describeConvergenceCheck,
  describeConvergence,
  type ConvergenceCheck,
} from '../../lab/convergence.ts';
import { schemaAt, valueAt } from '../../scene/json-schema.ts';
import type { Scene } from '../../scene/schema.ts';
import { download } from '../files/sink.ts';
import { byId, textElement } from '../ui/dom.ts';
import { input, numberIn, say } from '../ui/forms.ts';

/** One tab's progress bar, status line and Cancel button. Starting a job cancels the one before. */
export class Activity {
  private readonly tab: string;
  private running: AbortController | undefined;

  constructor(tab: string) {
    this.tab = tab;
    byId(`${tab}-cancel`).addEventListener('click', () => this.running?.abort());
  }

  /** Stops the job, and says nothing of it. */
  drop(): void {
    this.start('', async () => '');
  }

  say(words: string, isProblem = false): void {
    say(`${this.tab}-status`, words, isProblem);
  }

  /** `work` returns what to say when it is done. */
  start(doing: string, work: (watch: TaskOptions) => Promise<string>): void {
    this.running?.abort();
    const running = (this.running = new AbortController());
    const bar = byId<HTMLProgressElement>(`${this.tab}-progress`);
    const show = (busy: boolean, words: string, isProblem = false): void => {
      if (this.running !== running) return;
      this.say(words, isProblem);
      bar.value = 0;
      bar.hidden = byId(`${this.tab}-cancel`).hidden = !busy;
    };
    show(true, doing);
    work({ signal: running.signal, onProgress: (share) => (bar.value = share) }).then(
      (words) => show(false, words),
      (error: unknown) =>
        show(
          false,
          running.signal.aborted
            ? 'Cancelled. What was finished is still shown.'
            : error instanceof InputError
              ? error.message
              : `Not finished. ${messageOf(error)}`,
          !running.signal.aborted,
        ),
    );
  }
}

function ownerOf(scene: Scene, { path }: Parameter): string {
  const owner = path.slice(0, path[0] === 'fates' ? 1 : 2);
  if (path.length === 1) return 'Scene';
  const name =
    path[0] === 'forces' || path[0] === 'fates'
      ? ''
      : ` ${(valueAt(scene, [...owner, 'name']) as string | undefined) ?? owner[1]}`;
  return `${schemaAt(scene, owner)?.title}${name}`;
}

/** These are worth a narrower look than their sliders give. */
const RANGES: Record<string, [number, number]> = {
  'forces.mobius.gm': [50, 150],
  'forces.thrust.acceleration': [0, 1],
};

/** A list of the scene's numbers, with the boxes for its range: `ID`, `ID-from` and `ID-to`. */
export class ParameterChoice {
  private readonly id: string;
  private parameters = new Map<string, [number, number]>();

  constructor(id: string) {
    this.id = id;
    byId(id).addEventListener('change', () => this.resetRange());
  }

  get path(): string {
    return byId<HTMLSelectElement>(this.id).value;
  }

  set path(path: string) {
    byId<HTMLSelectElement>(this.id).value = path;
  }

  get range(): { from: number; to: number } {
    return { from: numberIn(`${this.id}-from`), to: numberIn(`${this.id}-to`) };
  }

  set range({ from, to }: { from: number; to: number }) {
    input(`${this.id}-from`).value = String(from);
    input(`${this.id}-to`).value = String(to);
  }

  resetRange(): void {
    const [from, to] = this.parameters.get(this.path) ?? [0, 1];
    this.range = { from, to };
  }

  /** The next offer starts afresh. */
  forget(): void {
    this.parameters.clear();
    byId(this.id).replaceChildren();
  }

  /** Keeps the choice if the scene still has it. Otherwise it takes the first path that ends in one of `liked`. */
  offer(
    scene: Scene,
    liked: readonly string[],
    accepts: (parameter: Parameter) => boolean = () => true,
  ): void {
    const parameters = parametersOf(scene).filter(accepts);
    const paths = parameters.map(({ path }) => path.join('.'));
    const unchanged = paths.join() === [...this.parameters.keys()].join();
    const [select, before] = [byId<HTMLSelectElement>(this.id), this.path];
    this.parameters = new Map(
      parameters.map(({ path, slider }, at) => {
        const value = (valueAt(scene, path) as number | undefined) ?? 0;
        const span = Math.abs(value) || 1;
        return [paths[at]!, RANGES[paths[at]!] ?? slider ?? [value - span / 2, value + span / 2]];
      }),
    );
    if (unchanged) return;
    const groups = new Map<string, HTMLOptGroupElement>();
    for (const [at, parameter] of parameters.entries()) {
      const label = ownerOf(scene, parameter);
      if (!groups.has(label)) groups.set(label, Object.assign(document.createElement('optgroup'), { label }));
      const part = parameter.path
        .slice(2, -1)
        .filter(
          (key) => ['stretch', 'shear', 'bend', 'links'].includes(String(key)) || typeof key === 'number',
        );
      groups
        .get(label)!
        .append(
          new Option(part.length > 0 ? `${parameter.label}, ${part.join(' ')}` : parameter.label, paths[at]),
        );
    }
    select.replaceChildren(...groups.values());
    const favourite = liked.flatMap((ending) => paths.filter((path) => path.endsWith(ending)))[0];
    select.value = paths.includes(before) ? before : (favourite ?? paths[0]!);
    if (select.value !== before) this.resetRange();
  }
}

/** The verdict, and under it the figures that moved. */
export function showTrust(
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

/** A table, and beside it what made it. */
export async function downloadCsv(
  name: string,
  chunks: Iterable<string>,
  provenance: Promise<Provenance>,
): Promise<void> {
  await download({ name, chunks });
  await download(sidecarOf(name, await provenance));
}

/** The markup is the project's own, and escapes whatever text a scene brings. */
export function showSvg(container: HTMLElement, markup: string): void {
  container.replaceChildren(new DOMParser().parseFromString(markup, 'image/svg+xml').documentElement);
}
