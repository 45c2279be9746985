import { messageOf } from '../../core/errors.ts';
import type { OpenedStudy } from '../../io/study/documents.ts';
import { decodeStudies, encodeStudies, TABS, type LinkedStudies, type Tab } from '../../io/study/link.ts';
import { STUDY_KINDS, type Studies, type StudyKind } from '../../io/study/study.ts';
import { exitOf, isGenerated } from '../../scene/bodies/index.ts';
import type { Scene } from '../../scene/schema.ts';
import { samePhysics } from '../../simulation/structure.ts';
import type { Router } from '../router.ts';
import type { Session } from '../session.ts';
import { byId } from '../ui/dom.ts';
import { input } from '../ui/forms.ts';
import { notify, reportErrors } from '../ui/notices.ts';
import { JobRunner } from './job-runner.ts';
import { Replayer } from './replayer.ts';
import { CompareTab } from './tabs/compare-tab.ts';
import { HistoryTab } from './tabs/history-tab.ts';
import { MapTab } from './tabs/map-tab.ts';
import { SectionTab } from './tabs/section-tab.ts';
import type { StudyTab } from './tabs/study-tab.ts';
import { SweepTab } from './tabs/sweep-tab.ts';
import './laboratory.css';
import markup from './laboratory.html?raw';

/** The laboratory's drawer. A tab runs its study when it is first shown. */
export class Laboratory {
  private readonly session: Session;
  private readonly router: Router;
  private readonly drawer = byId('laboratory');
  private readonly replayer: Replayer;
  private readonly tabs: { [Kind in StudyKind]: StudyTab<Kind> };
  private readonly comparison: CompareTab;
  private current: Tab = 'sweep';
  /** The scene that the tabs last saw. */
  private seen: Scene | undefined;
  /** Resolves once the opened link's studies are in their tabs. */
  private restored: Promise<void>;
  /** A file's scene is opening, so no tab should start its default study. */
  private isOpeningFile = false;

  constructor(session: Session, router: Router) {
    [this.session, this.router] = [session, router];
    this.drawer.innerHTML = markup;
    const jobs = new JobRunner(session);
    this.replayer = new Replayer(session, jobs);
    const context = { session, router, jobs, replayer: this.replayer };
    this.tabs = {
      sweep: new SweepTab(context),
      map: new MapTab(context),
      section: new SectionTab(context),
      history: new HistoryTab(context),
    };
    this.comparison = new CompareTab(session, router);
    this.restored = this.startAfresh();

    session.addEventListener('change', () => this.refresh());
    router.addEventListener('open', () => void (this.restored = this.startAfresh()));
    for (const tab of TABS) byId(`${tab}-tab`).addEventListener('click', () => this.select(tab));
    byId('laboratory-close').addEventListener('click', () => this.toggle());
    byId('laboratory-jumps').addEventListener('click', () => reportErrors(router.navigate('edge-jumps')));
  }

  toggle(): void {
    if (this.drawer.hidden) {
      this.select(this.current);
      return byId(`${this.current}-tab`).focus();
    }
    this.replayer.close();
    this.setOpen(false);
    byId('open-laboratory').focus();
  }

  /** The value of `&study=` in a link to the scene. */
  async linkPart(scene: Scene): Promise<string | undefined> {
    await this.restored;
    const studies = Object.fromEntries(STUDY_KINDS.map((kind) => [kind, this.tabs[kind].linkedStudy()]));
    const tab = this.drawer.hidden ? undefined : this.current;
    // A study of a removed table would make the link too long, and must not cost the user the scene's link.
    return encodeStudies(scene, { ...studies, tab }).catch(() => encodeStudies(scene, { tab }));
  }

  /** Shows a study from a file. The user's run goes on if it is of the study's scene. */
  async open<Kind extends StudyKind>({ kind, scene, settings, result }: OpenedStudy<Kind>): Promise<void> {
    const [tab, study] = [this.tabs[kind], { scene, settings }];
    this.isOpeningFile = true;
    try {
      if (tab.changesSince(study)) await this.router.openFromFile(scene, undefined, true);
      await this.restored;
    } finally {
      this.isOpeningFile = false;
    }
    this.replayer.close();
    tab.restore(study, result);
    this.select(kind);
  }

  private setOpen(isOpen: boolean): void {
    if (this.drawer.hidden === isOpen) {
      this.drawer.hidden = !isOpen;
      byId('open-laboratory').ariaExpanded = String(isOpen);
      this.session.dispatchEvent(new Event('laboratory'));
    }
    this.router.saveSoon();
  }

  private select(chosen: Tab): void {
    this.current = chosen;
    this.setOpen(true);
    for (const tab of TABS) {
      byId(`${tab}-tab`).ariaPressed = String(tab === chosen);
      byId(`${tab}-section`).hidden = tab !== chosen;
    }
    // The map and the section share the line about a replay.
    document.getElementById(`${chosen}-figure`)?.after(byId('map-replay'));
    if (chosen !== 'compare') this.tabs[chosen].show();
  }

  private refresh(): void {
    const { scene } = this.session;
    this.comparison.refresh();
    const isSeen = this.seen && samePhysics(this.seen, scene);
    this.seen = scene;
    if (isSeen) return;
    for (const kind of STUDY_KINDS) this.tabs[kind].refresh();
    for (const id of ['sweep-launches', 'section-orbits', 'history-launches'])
      input(id).disabled = !scene.bodies.some(isGenerated);
    byId('laboratory-hint').hidden = scene.bodies.some((body) => exitOf(body, 0) || 'parameters' in body);
  }

  private restoreTab<Kind extends StudyKind>(kind: Kind, studies: Studies): void {
    const study = studies[kind];
    if (study) this.tabs[kind].restore(study);
  }

  /** Empties the tabs for a scene that has been opened, and fills them from its link. */
  private async startAfresh(): Promise<void> {
    const { parts } = this.router;
    this.replayer.close();
    for (const kind of STUDY_KINDS) this.tabs[kind].clear();
    this.comparison.clear();
    this.seen = undefined;
    this.refresh();

    let studies: LinkedStudies = {};
    try {
      if (parts.has('study')) studies = await decodeStudies(this.router.openedScene, parts.get('study')!);
    } catch (error) {
      notify('file', messageOf(error));
    }
    if (parts !== this.router.parts || this.isOpeningFile) return;
    for (const kind of STUDY_KINDS) this.restoreTab(kind, studies);
    if (studies.tab || !this.drawer.hidden) this.select(studies.tab ?? this.current);
  }
}
