import { InputError, messageOf } from '../../core/errors.ts';
import { exitOf, isGenerated } from '../../scene/bodies/index.ts';
import { builtInScene } from '../../scene/catalogue.ts';
import type { Router } from '../router.ts';
import type { Session } from '../session.ts';
import { byId } from '../ui/dom.ts';
import { input } from '../ui/forms.ts';
import { reportErrors } from '../ui/notices.ts';
import { HistoryTab } from './history-tab.ts';
import { JobRunner } from './job-runner.ts';
import { MapTab } from './map-tab.ts';
import { Replayer } from './replayer.ts';
import { SectionTab } from './section-tab.ts';
import { StudiedScene } from './studied-scene.ts';
import { SweepTab } from './sweep-tab.ts';
import './laboratory.css';
import markup from './laboratory.html?raw';

const TABS = ['sweep', 'map', 'section', 'history', 'compare'] as const;
type Tab = (typeof TABS)[number];

function connectComparison(studied: StudiedScene, router: Router): void {
  const inputs = [0, 1, 2, 3].map((index) => input(`compare-${index}`));
  const { compare } = (studied.scene.view.compare.length > 0 ? studied.scene : builtInScene('compare')).view;
  for (const [index, entry] of compare.entries()) inputs[index]!.value = entry;
  const show = async (entries: string[], min: number): Promise<void> => {
    if (entries.length < min) throw new InputError(`found ${entries.length} settings; allowed: two to four`);
    await studied.show(studied.withLiveCount(), entries);
  };
  const report = (work: Promise<void>): void =>
    void work.then(() => '', messageOf).then((message) => (byId('compare-status').textContent = message));
  byId('compare-form').addEventListener('submit', (event) => {
    event.preventDefault();
    report(show(inputs.map(({ value }) => value.trim()).filter(Boolean), 2));
  });
  byId('compare-stop').addEventListener('click', () => report(show([], 0)));
  byId('compare-preset').addEventListener('click', () => reportErrors(router.navigate('compare')));
}

/**
 * Builds the laboratory's drawer, and returns a function that toggles it. Each tab runs its default job when first
 * shown.
 */
export function buildLaboratory(session: Session, router: Router): () => void {
  const drawer = byId('laboratory');
  drawer.innerHTML = markup;
  const studied = new StudiedScene(session);
  const jobs = new JobRunner(session);
  const replayer = new Replayer(studied, jobs);
  const tabs = {
    sweep: new SweepTab(studied, jobs),
    map: new MapTab(studied, jobs, replayer),
    section: new SectionTab(studied, jobs, replayer),
    history: new HistoryTab(studied, jobs),
    compare: undefined,
  };
  const started = new Set<Tab>();
  let current: Tab = 'sweep';

  function select(chosen: Tab): void {
    current = chosen;
    for (const tab of TABS) {
      byId(`${tab}-tab`).ariaPressed = String(tab === chosen);
      byId(`${tab}-section`).hidden = tab !== chosen;
    }
    // The map and the section share the row that leads back from a replay.
    document.getElementById(`${chosen}-figure`)?.after(byId('replay-row'));
    if (!started.has(chosen)) tabs[chosen]?.run();
    started.add(chosen);
  }

  let lastParts: unknown[] = [];
  function refresh(): void {
    const { bodies, forces, colliders, fates } = session.scene;
    const parts = [bodies, forces, colliders, fates];
    if (parts.every((part, index) => part === lastParts[index])) return;
    lastParts = parts;
    tabs.sweep.refresh();
    tabs.map.refresh();
    for (const id of ['sweep-launches', 'section-orbits', 'history-launches'])
      input(id).disabled = !studied.scene.bodies.some(isGenerated);
    byId('laboratory-hint').hidden = studied.scene.bodies.some(
      (body) => exitOf(body, 0) || 'parameters' in body,
    );
  }

  function toggle(): void {
    drawer.hidden = !drawer.hidden;
    byId('open-laboratory').ariaExpanded = String(!drawer.hidden);
    session.dispatchEvent(new Event('laboratory'));
    if (drawer.hidden) {
      studied.leaveReplay();
      return byId('open-laboratory').focus();
    }
    select(current);
    byId(`${current}-tab`).focus();
  }

  refresh();
  connectComparison(studied, router);
  session.addEventListener('change', refresh);
  router.addEventListener('open', () => {
    studied.endReplay();
    replayer.cancel();
    for (const tab of TABS) tabs[tab]?.clear();
    lastParts = [];
    refresh();
    started.clear();
    if (!drawer.hidden) select(current);
  });
  for (const tab of TABS) byId(`${tab}-tab`).addEventListener('click', () => select(tab));
  byId('laboratory-close').addEventListener('click', toggle);
  byId('laboratory-jumps').addEventListener('click', () => reportErrors(router.navigate('edge-jumps')));
  return toggle;
}
