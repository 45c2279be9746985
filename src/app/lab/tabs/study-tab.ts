import type { TaskOptions } from '../../../core/task.ts';
import { sha256Of, withLongListsHashed } from '../../../io/provenance.ts';
import type { ResultSource } from '../../../io/result-header.ts';
import { fromStoredResult, toStoredResult, type Result } from '../../../io/study/results.ts';
import type { Settings, Study, StudyKind } from '../../../io/study/study.ts';
import { changesBetween } from '../../../lab/changes.ts';
import { isGenerated } from '../../../scene/bodies/index.ts';
import { withCount } from '../../../scene/edit.ts';
import { parseScene } from '../../../scene/parse.ts';
import type { Scene } from '../../../scene/schema.ts';
import type { Engine } from '../../engine/engine.ts';
import type { Router } from '../../router.ts';
import type { Session } from '../../session.ts';
import { BoundedStore, describeStorageFault } from '../../storage/bounded-store.ts';
import { byId, setText } from '../../ui/dom.ts';
import { input, readNumber } from '../../ui/forms.ts';
import { describeChanges, describeScene } from '../captions.ts';
import type { JobRunner } from '../job-runner.ts';
import type { Replayer } from '../replayer.ts';
import { JobStatus } from './job-status.ts';

/** The largest section takes 144 MB, and the largest map about 100. */
const store = new BoundedStore('halftwist-results', { entries: 100, bytes: 400e6 });

export const CHECKING_LABEL = 'Repeating at half the step and twice the duration…';

export interface TabContext {
  session: Session;
  router: Router;
  jobs: JobRunner;
  replayer: Replayer;
}

/** All that decides a study's result. Two studies with equal jobs share their result. */
export interface Job {
  /** The scene as it is run, with each varied number at its first value. */
  scene: Scene;
  settings: unknown;
}

export function withLaunches(scene: Scene, launches: number): Scene {
  return scene.bodies.some(isGenerated) ? withCount(scene, launches) : scene;
}

/** A scene without the parts that change no flight. */
function physicsOf(scene: Scene): object {
  const {
    view: _view,
    name: _name,
    description: _description,
    $schema: _schema,
    ...rest
  } = parseScene(scene);
  const unlisted = (entries: object[] | undefined): object[] | undefined =>
    entries?.map((entry) => ({ ...entry, name: undefined, hidden: undefined }));
  const forces = { ...rest.forces, attractors: unlisted(rest.forces.attractors) };
  return { ...rest, forces, bodies: unlisted(rest.bodies), colliders: unlisted(rest.colliders) };
}

/** The size of a result, near enough for the storage's limit. */
function bytesOf(result: object): number {
  let binary = 0;
  const text = JSON.stringify(result, (_, value: unknown) =>
    ArrayBuffer.isView(value) ? void (binary += value.byteLength) : value,
  );
  return binary + text.length;
}

/**
 * What the tabs of the studies share. A tab shows one study and its result, stores the result in the browser, and says
 * when the live scene has moved on from it. Its elements' ids begin with its kind.
 */
export abstract class StudyTab<Kind extends StudyKind> {
  protected readonly context: TabContext;
  protected readonly status: JobStatus;
  protected shown: { study: Study<Kind>; result: Result<Kind> } | undefined;
  private readonly kind: Kind;
  private readonly busyLabel: string;
  /** The study that is running, or that waits for the tab to be shown, with any result from its file. */
  private pending: { study: Study<Kind>; result?: Result<Kind> | undefined } | undefined;
  private isStarted = false;
  /** The form's sizes are not the user's, but those of a link or a file, which may suit a far faster machine. */
  private hasGivenSizes = true;

  constructor(kind: Kind, busyLabel: string, context: TabContext) {
    [this.kind, this.busyLabel, this.context] = [kind, busyLabel, context];
    this.status = new JobStatus(kind, context.session);
    byId(`${kind}-form`).addEventListener('submit', (event) => {
      event.preventDefault();
      this.start(() => this.studyFromForm());
    });
    byId(`${kind}-update`).addEventListener('click', () => {
      const settings = { ...this.shown!.study.settings };
      this.fillForm(settings);
      this.start(() => ({ scene: this.liveScene, settings }));
    });
  }

  /** Gives the form sizes that take a few seconds on this kind of adapter. */
  protected abstract suggestSizes(adapter: Engine['kind']): void;
  /** Gives the form its defaults for a scene that has been opened. */
  protected resetForm(): void {}
  /** Offers the numbers that the scene has now. */
  protected refreshForm(): void {}
  protected abstract readForm(): Settings<Kind>;
  protected abstract fillForm(settings: Settings<Kind>): void;
  /** It throws if the study cannot run. */
  protected abstract jobOf(study: Study<Kind>): Job;
  /** The study's own settings in words, and the paths that it varies or sets. */
  protected abstract describe(study: Study<Kind>): { text: string; paths: string[] };
  /** Finds what `known` lacks of the study's result, shows it, and returns the status. */
  protected abstract compute(study: Study<Kind>, options: TaskOptions, known?: Result<Kind>): Promise<string>;
  /** Draws `shown`, or empties the tab if there is none. */
  protected abstract draw(): void;

  /** The live scene, with the counts whose proportions a study keeps. */
  protected get liveScene(): Scene {
    return this.context.session.withOriginalCounts();
  }

  protected get source(): ResultSource {
    const { kind, adapter } = this.context.session.engine;
    return { backend: kind === 'cpu' ? 'cpu' : 'gpu', adapter };
  }

  linkedStudy(): Study<Kind> | undefined {
    return (this.pending ?? this.shown)?.study;
  }

  /** Forgets the study, after another scene has been opened. */
  clear(): void {
    this.discard();
    this.resetForm();
    if (this.hasGivenSizes) this.suggestSizes(this.context.session.engine.kind);
    this.hasGivenSizes = false;
  }

  /** Follows an edit of the live scene. */
  refresh(): void {
    this.refreshForm();
    this.showChanges();
  }

  /** Takes a study from a link or a file. Unless its result is given or stored, it runs when the tab is shown. */
  restore(study: Study<Kind>, result?: Result<Kind>): void {
    this.discard();
    this.pending = { study, result };
    this.hasGivenSizes = true;
    this.fillForm(study.settings);
  }

  show(): void {
    if (this.isStarted) return;
    const { pending } = this;
    if (!pending) return this.start(() => this.studyFromForm());
    this.start(
      () => pending.study,
      async (study, options) => {
        const known = pending.result ?? (await this.load(study, options));
        const message = await this.compute(study, options, known);
        if (pending.result) await this.keep();
        return message;
      },
    );
  }

  /** Says how the live scene differs from the study's, in what its result depends on. It is empty if it does not. */
  changesSince(study: Study<Kind>): string {
    let [before, after] = [study.scene, this.liveScene];
    try {
      [before, after] = [this.jobOf(study).scene, this.jobOf({ ...study, scene: after }).scene];
    } catch {
      // The live scene no longer has what the study varies, so the whole scenes are compared.
    }
    return describeChanges(before, changesBetween(physicsOf(before), physicsOf(after)));
  }

  protected studyFromForm(): Study<Kind> {
    return { scene: this.liveScene, settings: this.readForm() };
  }

  protected readLaunches(id: string): number {
    return this.liveScene.bodies.some(isGenerated) ? readNumber(id) : 0;
  }

  /** A study of listed particles has no count of its own, and leaves the input as it is. */
  protected showLaunches(id: string, launches: number): void {
    if (launches > 0) input(id).value = String(launches);
  }

  /** Runs a study in place of any that is running. A mistake in it leaves the shown one as it is. */
  protected start(
    studyOf: () => Study<Kind>,
    work = (study: Study<Kind>, options: TaskOptions): Promise<string> => this.compute(study, options),
    label = this.busyLabel,
  ): void {
    this.isStarted = true;
    this.status.start(label, async (options) => {
      const study = studyOf();
      this.jobOf(study);
      const pending = (this.pending = { study });
      this.saveLink();
      try {
        return await work(study, options);
      } finally {
        if (this.pending === pending && this.shown) this.pending = undefined;
        this.context.router.saveSoon();
      }
    });
  }

  protected saveLink(): void {
    const { router } = this.context;
    // A scene that gets no link has a notice of its own.
    router.save(router.builtInName()).catch(() => undefined);
  }

  protected isShown(study: Study<Kind>): boolean {
    return (
      this.shown !== undefined && changesBetween(this.keyOf(this.shown.study), this.keyOf(study)).length === 0
    );
  }

  protected present(study: Study<Kind>, result: Result<Kind>): void {
    const isNew = this.shown?.study !== study;
    this.shown = { study, result };
    if (isNew) {
      const { text, paths } = this.describe(study);
      setText(
        `${this.kind}-settings`,
        `${text}, on ${result.adapter}.\n${describeScene(study.scene, paths)}.`,
      );
      this.showChanges();
    }
    this.draw();
  }

  /** Stores the shown result, and warns if the browser refuses. */
  protected async keep(): Promise<void> {
    if (!this.shown) return;
    const { study, result } = this.shown;
    let warning = '';
    try {
      await store.set(await this.storageKeyOf(study), toStoredResult(result), bytesOf(result));
    } catch (error) {
      warning = `A reload will run this again, since ${describeStorageFault(error)}. Save it as a file to keep it.`;
    }
    if (this.shown?.study === study) setText(`${this.kind}-storage`, warning);
  }

  /** The study's stored result. If the storage is blocked, the study runs again, and `keep` gives the warning. */
  protected async load(study: Study<Kind>, { signal }: TaskOptions): Promise<Result<Kind> | undefined> {
    const entry = await this.storageKeyOf(study)
      .then((key) => store.get(key))
      .catch(() => undefined);
    signal?.throwIfAborted();
    return fromStoredResult(this.kind, entry);
  }

  private keyOf(study: Study<Kind>): object {
    const { scene, settings } = this.jobOf(study);
    return { kind: this.kind, settings, scene: physicsOf(scene) };
  }

  private async storageKeyOf(study: Study<Kind>): Promise<string> {
    return sha256Of(new TextEncoder().encode(JSON.stringify(await withLongListsHashed(this.keyOf(study)))));
  }

  private discard(): void {
    this.status.cancelSilently();
    this.shown = this.pending = undefined;
    this.isStarted = false;
    for (const part of ['settings', 'storage']) setText(`${this.kind}-${part}`, '');
    this.showChanges();
    this.draw();
  }

  private showChanges(): void {
    const changes = this.shown ? this.changesSince(this.shown.study) : '';
    byId(`${this.kind}-section`).classList.toggle('stale', changes !== '');
    byId(`${this.kind}-stale`).hidden = !changes;
    setText(`${this.kind}-changes`, changes && `Out of date. ${changes}`);
    this.status.setStale(changes !== '');
  }
}
