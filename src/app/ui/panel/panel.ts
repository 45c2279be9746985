import { Pane, type FolderApi } from 'tweakpane';
import { isGenerated, isListed, particleCount } from '../../../scene/bodies/index.ts';
import { resolvePath } from '../../../scene/edit.ts';
import { eventNamesOf } from '../../../scene/fates.ts';
import { activeForces, forceNames } from '../../../scene/forces/index.ts';
import { schemaAt, valueAt, type Path } from '../../../scene/json-schema.ts';
import { listedEntries, type Scene } from '../../../scene/schema.ts';
import type { Session } from '../../session.ts';
import { byId, largeWindow, textElement } from '../dom.ts';
import { reportErrors } from '../notices.ts';
import { addNumber, type Refresh } from './controls.ts';
import { isOptional, Sections, titleOf, TOP_LEVEL_VIEW_FIELDS } from './sections.ts';

/** These optional fields have the same controls whether or not they are set. */
const ALWAYS_SHOWN = ['hidden', 'center', 'velocities'];

/** The field names of an object and of its nested objects. Arrays of numbers are skipped. */
function fieldNamesOf(value: unknown): unknown {
  if (typeof value !== 'object' || value === null) return null;
  if (!Array.isArray(value))
    return Object.entries(value).flatMap(([key, child]) =>
      ALWAYS_SHOWN.includes(key) ? [] : [key, fieldNamesOf(child)],
    );
  return typeof value[0] === 'object' && !Array.isArray(value[0]) ? value.map(fieldNamesOf) : null;
}

/** A key that changes whenever the panel needs different controls. */
function layoutKey({ scene, selection }: Session): string {
  const { forces, fates, bodies, view } = scene;
  return JSON.stringify([
    selection,
    view.controls,
    fieldNamesOf(view.cameraKeyframes),
    forceNames().filter((name) => name in forces),
    activeForces(forces).map(({ name, entries }) => [name, entries]),
    Object.keys(forces.custom?.parameters ?? {}),
    listedEntries(scene).map(([, entries]) => entries.map(({ type, name }) => [type, name])),
    fates && eventNamesOf({ fates }),
    scene.collisions !== undefined,
    fieldNamesOf(scene.colliders),
    bodies.map((body) => [
      typeof body.mass,
      // A shape's dimensions have rows only while it is chosen.
      'shape' in body && body.shape,
      isListed(body) && body.positions.length,
      // An optional number has a slider only while it is set, so which fields are present affects the layout.
      fieldNamesOf(body),
    ]),
  ]);
}

/** The fields and sections that `view.controls` names and the scene has. */
function featuredIn(scene: Scene): Path[] {
  const paths = scene.view.controls.flatMap((text) => {
    try {
      return [resolvePath(scene, text)];
    } catch {
      return [];
    }
  });
  const present = paths.filter((path) => valueAt(scene, path.slice(0, -1)) !== undefined);
  const force = forceNames().find((name) => name in scene.forces);
  return present.length > 0 || !force ? present : [['forces', force]];
}

/** The places in the panel that the editor fills. They outlast each rebuild of the rows around them. */
export interface PanelSlots {
  tools: HTMLElement;
  objects: HTMLElement;
}

/** Tweakpane places its rows by their index, so an element of ours has to stand in one. */
function addSlot(folder: FolderApi, slot: HTMLElement): void {
  folder.addBlade({ view: 'separator' }).element.replaceChildren(slot);
}

/** The parameter panel. */
export class Panel {
  readonly slots: PanelSlots = {
    tools: textElement('div', '', 'tools'),
    objects: textElement('div', '', 'objects'),
  };
  private readonly session: Session;
  private readonly pane: Pane;
  private readonly sections: Sections;
  private layout = '';
  private isComparison = false;
  private selection: Path | undefined;

  constructor(container: HTMLElement, session: Session) {
    this.session = session;
    this.sections = new Sections(session);
    this.pane = new Pane({ container, title: 'Parameters', expanded: largeWindow.matches });
    session.addEventListener('change', () => this.update());
    session.addEventListener('laboratory', () => this.updateExpanded());
    largeWindow.addEventListener('change', () => this.updateExpanded());
    this.updateExpanded();
    this.update();
  }

  /**
   * Collapses the panel where it would cover the scene: in a small window, in a comparison, or beside the laboratory.
   */
  private updateExpanded(): void {
    this.pane.expanded =
      largeWindow.matches &&
      this.session.scene.view.compare.length === 0 &&
      byId('laboratory').hidden === true;
  }

  private update(): void {
    const isComparison = this.session.scene.view.compare.length > 0;
    if (isComparison !== this.isComparison) this.updateExpanded();
    this.isComparison = isComparison;
    const layout = layoutKey(this.session);
    if (layout === this.layout) {
      for (const refresh of this.sections.refreshes) refresh();
      return;
    }
    this.layout = layout;
    const [focused, { scrollTop }] = [this.pane.element.querySelector<HTMLElement>(':focus'), byId('panel')];
    for (const child of this.pane.children) {
      // A child that is disposed of without being removed keeps its listener on the pane, and leaks.
      this.pane.remove(child);
      child.dispose();
    }
    this.build();
    byId('panel').scrollTop = scrollTop;
    const twin =
      focused?.ariaLabel &&
      this.pane.element.querySelector<HTMLElement>(`[aria-label="${CSS.escape(focused.ariaLabel)}"]`);
    (focused?.isConnected ? focused : twin || undefined)?.focus({ preventScroll: true });
    if (this.session.selection && this.session.selection !== this.selection)
      this.slots.objects.scrollIntoView({ block: 'start' });
    this.selection = this.session.selection;
  }

  private build(): void {
    const { pane, sections } = this;
    const { scene, selection } = this.session;
    addSlot(pane, this.slots.tools);
    sections.refreshes = scene.bodies.some(isGenerated) ? [this.addTotalCount()] : [];
    for (const key of TOP_LEVEL_VIEW_FIELDS) sections.addField(pane, ['view', key]);
    this.addFeatured();

    const objects = sections.addFolder(pane, 'objects', 'Objects', true);
    addSlot(objects, this.slots.objects);
    if (selection) {
      objects.expanded = true;
      sections.fillSection(
        sections.addFolder(objects, 'selection', titleOf(scene, selection), true),
        selection,
      );
    }
    sections.addSection(pane, ['view']);
    const forces = sections.addFolder(pane, 'forces', 'Forces');
    const isOn = (name: string): number => Number(name in scene.forces);
    for (const name of forceNames().toSorted((one, other) => isOn(other) - isOn(one)))
      if (name !== 'attractors') sections.addSection(forces, ['forces', name]);
    sections.addSection(pane, ['collisions']);

    const more = sections.addFolder(pane, 'more', 'Scene, fates and time');
    sections.addFields(more, []);
    sections.addSection(more, ['fates']);
    sections.addSection(more, ['flights']);
  }

  private addTotalCount(): Refresh {
    const { session } = this;
    return addNumber(this.pane, {
      schema: {
        type: 'integer',
        title: 'Particles',
        description: 'The total, divided among the generated bodies. Changing it restarts the scene.',
      },
      read: () => particleCount(session.scene.bodies),
      write: (text) => reportErrors(session.setCount(Number(text))),
    });
  }

  /** Adds the controls that `view.controls` names, with one folder for each section. */
  private addFeatured(): void {
    const { sections } = this;
    const { scene } = this.session;
    const folders = new Map<string, FolderApi>();
    for (const path of featuredIn(scene)) {
      const isSection = isOptional(path) || schemaAt(scene, path)!.properties !== undefined;
      const owner = isSection ? path : path.slice(0, path.at(-2) === 'parameters' ? -2 : -1);
      const key = `featured.${owner.join('.')}`;
      if (!folders.has(key))
        folders.set(key, sections.addFolder(this.pane, key, titleOf(scene, owner), true));
      if (isSection) sections.fillSection(folders.get(key)!, path);
      else sections.addField(folders.get(key)!, path);
    }
  }
}
