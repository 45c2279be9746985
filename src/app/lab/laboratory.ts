import { InputError, messageOf } from '../../core/errors.ts';
import { exitOf } from '../../scene/bodies/index.ts';
import { builtInScene } from '../../scene/catalogue.ts';
import type { Address } from '../address.ts';
import type { Session } from '../session.ts';
import { byId } from '../ui/dom.ts';
import { input } from '../ui/forms.ts';
import { attempt } from '../ui/notices.ts';
import { JobRunner } from './jobs.ts';
import { MapTab } from './map-tab.ts';
import { Subject } from './subject.ts';
import { SweepTab } from './sweep-tab.ts';
import './laboratory.css';
import markup from './laboratory.html?raw';

const TABS = ['sweep', 'map', 'compare'] as const;
type Tab = (typeof TABS)[number];

function connectComparison(subject: Subject, address: Address): void {
  const boxes = [0, 1, 2, 3].map((at) => input(`compare-${at}`));
  const { compare } = (subject.scene.view.compare.length > 0 ? subject.scene : builtInScene('compare')).view;
  for (const [at, entry] of compare.entries()) boxes[at]!.value = entry;
  const show = async (entries: string[], least: number): Promise<void> => {
    if (entries.length < least)
      throw new InputError(`found ${entries.length} settings; allowed: two to four`);
    await subject.show(subject.keep(), entries);
  };
  const report = (work: Promise<void>): void =>
    void work.then(() => '', messageOf).then((words) => (byId('compare-status').textContent = words));
  byId('compare-form').addEventListener('submit', (event) => {
    event.preventDefault();
    report(show(boxes.map(({ value }) => value.trim()).filter(Boolean), 2));
  });
  byId('compare-stop').addEventListener('click', () => report(show([], 0)));
  byId('compare-preset').addEventListener('click', () => attempt(address.go('compare')));
}

/** Builds the laboratory, and returns what opens and closes it. A tab computes its default when first seen. */
export function buildLaboratory(session: Session, address: Address): () => void {
  const drawer = byId('laboratory');
  drawer.innerHTML = markup;
  const subject = new Subject(session);
  const jobs = new JobRunner(session);
  const tabs = { sweep: new SweepTab(subject, jobs), map: new MapTab(subject, jobs), compare: undefined };
  const started = new Set<Tab>();
  let current: Tab = 'sweep';

  function select(chosen: Tab): void {
    current = chosen;
    for (const tab of TABS) {
      byId(`${tab}-tab`).ariaPressed = String(tab === chosen);
      byId(`${tab}-section`).hidden = tab !== chosen;
    }
    if (!started.has(chosen)) tabs[chosen]?.run();
    started.add(chosen);
  }

  let offered: unknown[] = [];
  function refresh(): void {
    const { bodies, forces, colliders, fates } = session.scene;
    const parts = [bodies, forces, colliders, fates];
    if (parts.every((part, at) => part === offered[at])) return;
    offered = parts;
    tabs.sweep.refresh();
    tabs.map.refresh();
    byId('laboratory-hint').hidden = subject.scene.bodies.some((body) => exitOf(body, 0));
  }

  function toggle(): void {
    drawer.hidden = !drawer.hidden;
    byId('open-laboratory').ariaExpanded = String(!drawer.hidden);
    session.dispatchEvent(new Event('laboratory'));
    if (drawer.hidden) {
      subject.back();
      return byId('open-laboratory').focus();
    }
    select(current);
    byId(`${current}-tab`).focus();
  }

  refresh();
  connectComparison(subject, address);
  session.addEventListener('change', refresh);
  address.addEventListener('open', () => {
    subject.endReplay();
    tabs.sweep.clear();
    tabs.map.clear();
    offered = [];
    refresh();
    started.clear();
    if (!drawer.hidden) select(current);
  });
  for (const tab of TABS) byId(`${tab}-tab`).addEventListener('click', () => select(tab));
  byId('laboratory-close').addEventListener('click', toggle);
  byId('laboratory-jumps').addEventListener('click', () => attempt(address.go('edge-jumps')));
  return toggle;
}
