import { Pane, type FolderApi } from 'tweakpane';
import { InputError } from '../../core/errors.ts';
import { isGenerated, particleCount } from '../../scene/bodies/index.ts';
import { resolvePath, withSettings } from '../../scene/edit.ts';
import { eventNamesOf } from '../../scene/fates.ts';
import { activeForces, forceNames } from '../../scene/forces/index.ts';
import { schemaAt, valueAt, type FieldSchema, type Path } from '../../scene/json-schema.ts';
import type { Scene } from '../../scene/schema.ts';
import type { Session } from '../session.ts';
import {
  addDropdown,
  addNumber,
  addCheckboxList,
  addCheckbox,
  addVector,
  type FieldBinding,
  type Refresh,
} from './controls.ts';
import { byId, largeWindow } from './dom.ts';
import { addEventButton, addTextRows } from './formula-controls.ts';
import { reportErrors } from './notices.ts';

/** More folders than this would make the panel slow and no more useful. */
const MAX_ENTRIES_SHOWN = 32;

const TOP_LEVEL_VIEW_FIELDS = ['playbackSpeed', 'colorBy'];

/** Whether the section at this path can be switched off. */
function isOptional(path: Path): boolean {
  return path.length === 2 ? path[0] === 'forces' : path.join() === 'fates';
}

/** An entry of one of the scene's lists, such as a body or a collider. */
interface ListEntry {
  name?: string;
  type?: string;
}

function titleOf(scene: Scene, path: Path): string {
  if (path.length === 0) return 'Time';
  const { title = '' } = schemaAt(scene, path)!;
  if (valueAt(scene, path) === undefined) return `${title} (off)`;
  if (typeof path.at(-1) !== 'number') return title;
  const { name, type } = valueAt(scene, path) as ListEntry;
  if (name && name.toLowerCase() !== title.toLowerCase()) return `${title}: ${name}`;
  const sameType = (valueAt(scene, path.slice(0, -1)) as ListEntry[]).filter((other) => other.type === type);
  return sameType.length > 1 ? `${title} ${path.at(-1)}` : title;
}

/** The field names of an object and of its nested objects. Arrays of numbers are skipped. */
function fieldNamesOf(value: unknown): unknown {
  if (typeof value !== 'object' || value === null) return null;
  if (!Array.isArray(value)) return Object.entries(value).map(([key, child]) => [key, fieldNamesOf(child)]);
  return typeof value[0] === 'object' && !Array.isArray(value[0]) ? value.map(fieldNamesOf) : null;
}

/** A key that changes whenever the panel needs different controls. */
function layoutKey({ forces, colliders, fates, bodies, view }: Scene): string {
  return JSON.stringify([
    view.controls,
    forceNames().filter((name) => name in forces),
    activeForces(forces).map(({ name, entries }) => [name, entries]),
    Object.keys(forces.custom?.parameters ?? {}),
    colliders.map(({ type }) => type),
    fates && eventNamesOf({ fates }),
    bodies.map((body) => [
      body.type,
      body.name,
      typeof body.mass,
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

/** The parameter panel. Every control is generated from the scene schema, with its title, unit, range and tooltip. */
export class Panel {
  private readonly session: Session;
  private readonly pane: Pane;
  /** The folders that the user has opened or closed. */
  private readonly openFolders = new Map<string, boolean>();
  /** The JSON of each section that was switched off, which is restored when it is switched on again. */
  private readonly switchedOff = new Map<string, string>();
  private refreshes: Refresh[] = [];
  private layout = '';
  private isComparison = false;

  constructor(container: HTMLElement, session: Session) {
    this.session = session;
    this.pane = new Pane({ container, title: 'Parameters', expanded: largeWindow.matches });
  }

  attach(): void {
    this.session.addEventListener('change', () => this.update());
    this.session.addEventListener('laboratory', () => this.updateExpanded());
    largeWindow.addEventListener('change', () => this.updateExpanded());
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
    const layout = layoutKey(this.session.scene);
    if (layout === this.layout) {
      for (const refresh of this.refreshes) refresh();
      return;
    }
    this.layout = layout;
    const focused = this.pane.element.querySelector(':focus')?.ariaLabel;
    for (const child of this.pane.children) {
      // A child that is disposed of without being removed keeps its listener on the pane, and leaks.
      this.pane.remove(child);
      child.dispose();
    }
    const { scene } = this.session;
    this.refreshes = scene.bodies.some(isGenerated) ? [this.addTotalCount()] : [];
    for (const key of TOP_LEVEL_VIEW_FIELDS) this.addField(this.pane, ['view', key]);
    this.addFeatured();

    this.addSection(this.pane, ['view']);
    const forces = this.addFolder(this.pane, 'forces', 'Forces');
    const isOn = (name: string): number => Number(name in scene.forces);
    for (const name of forceNames().toSorted((one, other) => isOn(other) - isOn(one)))
      this.addSection(forces, ['forces', name]);
    const colliders = scene.colliders.length > 0 && this.addFolder(this.pane, 'colliders', 'Colliders');
    if (colliders) this.addEntries(colliders, ['colliders']);

    const more = this.addFolder(this.pane, 'more', 'Bodies, fates and time');
    this.addEntries(more, ['bodies']);
    this.addSection(more, ['fates']);
    this.addSection(more, ['flights']);
    this.addFields(more, []);
    if (focused)
      this.pane.element.querySelector<HTMLElement>(`[aria-label="${CSS.escape(focused)}"]`)?.focus();
  }

  private addTotalCount(): Refresh {
    const { session } = this;
    const setCount = async (text: string): Promise<void> => {
      if (text === '' || Number.isNaN(Number(text)))
        throw new InputError(`Particles: found "${text}"; allowed: a whole number`);
      await session.setCount(Number(text));
    };
    return addNumber(this.pane, {
      schema: {
        type: 'integer',
        title: 'Particles',
        description: 'The total, divided among the generated bodies. Changing it restarts the scene.',
      },
      read: () => particleCount(session.scene.bodies),
      write: (text) => reportErrors(setCount(text)),
    });
  }

  /** Adds the controls that `view.controls` names, with one folder for each section. */
  private addFeatured(): void {
    const { scene } = this.session;
    const folders = new Map<string, FolderApi>();
    for (const path of featuredIn(scene)) {
      const isSection = isOptional(path) || schemaAt(scene, path)!.properties !== undefined;
      const owner = isSection ? path : path.slice(0, path.at(-2) === 'parameters' ? -2 : -1);
      const key = `featured.${owner.join('.')}`;
      if (!folders.has(key)) folders.set(key, this.addFolder(this.pane, key, titleOf(scene, owner), true));
      if (isSection) this.fillSection(folders.get(key)!, path);
      else this.addField(folders.get(key)!, path);
    }
  }

  private addFolder(parent: FolderApi, key: string, title: string, startsOpen = false): FolderApi {
    return parent
      .addFolder({ title, expanded: this.openFolders.get(key) ?? startsOpen })
      .on('fold', ({ expanded }) => this.openFolders.set(key, expanded));
  }

  private addSection(parent: FolderApi, path: Path): void {
    const [title, isEvent] = [titleOf(this.session.scene, path), path[1] === 'events'];
    this.fillSection(this.addFolder(parent, path.join('.'), title, isEvent), path);
  }

  private fillSection(folder: FolderApi, path: Path): void {
    const { title = '', description, type } = schemaAt(this.session.scene, path)!;
    const present = (): boolean => valueAt(this.session.scene, path) !== undefined;
    if (present() && type === 'array') this.addEntries(folder, path);
    const advanced = present() && type !== 'array' ? this.addFields(folder, path) : undefined;
    if (!isOptional(path)) return;
    this.refreshes.push(
      addCheckbox(advanced ?? folder, {
        schema: { title: `${title} on`, description },
        read: present,
        write: (on) => {
          const key = path.join('.');
          if (present()) this.switchedOff.set(key, JSON.stringify(valueAt(this.session.scene, path)));
          this.set(
            path,
            on === 'true' ? (this.switchedOff.get(key) ?? (type === 'array' ? '[{}]' : '{}')) : 'null',
          );
        },
      }),
    );
  }

  private addEntries(folder: FolderApi, path: Path): void {
    for (const index of (valueAt(this.session.scene, path) as unknown[]).slice(0, MAX_ENTRIES_SHOWN).keys())
      this.addSection(folder, [...path, index]);
  }

  /** Returns the folder of advanced fields, if there are any. */
  private addFields(folder: FolderApi, path: Path): FolderApi | undefined {
    const { scene } = this.session;
    const keys = Object.keys(schemaAt(scene, path)!.properties!).filter(
      (key) => path[0] !== 'view' || !TOP_LEVEL_VIEW_FIELDS.includes(key),
    );
    const fields = keys.map((key) => [key, schemaAt(scene, [...path, key])!] as const);
    for (const [key, schema] of fields) if (!schema.advanced) this.addField(folder, [...path, key]);
    if (path[0] === 'fates') addEventButton(folder, this.session, path[2] as number | undefined);
    if (!fields.some(([, schema]) => schema.advanced)) return undefined;
    const advanced = this.addFolder(folder, [...path, 'more'].join('.'), 'More');
    for (const [key, schema] of fields) if (schema.advanced) this.addField(advanced, [...path, key]);
    return advanced;
  }

  private addOptionalNumber(folder: FolderApi, path: Path, schema: FieldSchema): void {
    const key = path.join('.');
    const value = (): unknown => valueAt(this.session.scene, path);
    const toggle = (on: string): void => {
      if (value() !== undefined) this.switchedOff.set(key, JSON.stringify(value()));
      this.set(path, on === 'true' ? (this.switchedOff.get(key) ?? String(schema.slider![1] / 10)) : 'null');
    };
    this.refreshes.push(
      addCheckbox(folder, {
        schema: { ...schema, title: schema.toggle, unit: undefined },
        read: () => value() !== undefined,
        write: toggle,
      }),
    );
  }

  /** Constants, prose and lists of points get no control. */
  private addField(folder: FolderApi, path: Path): void {
    const schema = schemaAt(this.session.scene, path)!;
    // An optional field, such as the precision, shows its default while the scene leaves it out.
    const read = (): unknown => valueAt(this.session.scene, path) ?? schema.default;
    const field = <Value>(): FieldBinding<Value> => ({
      schema,
      read: () => read() as Value,
      write: (text) => this.set(path, text),
    });
    if (schema.toggle) this.addOptionalNumber(folder, path, schema);
    if (schema.const !== undefined || read() === undefined) return;
    if (schema.formula || schema.additionalProperties || (path[0] === 'fates' && path[3] === 'name')) {
      this.refreshes.push(...addTextRows(folder, this.session, path));
      if (path.at(-1) === 'parameters') this.addFields(folder, path);
      return;
    }
    if (path[0] === 'bodies' && schema.properties) this.addSection(folder, path);
    if (schema.items && schema.items.properties) this.addEntries(folder, path);
    if (schema.type === 'number' || schema.type === 'integer')
      this.refreshes.push(addNumber(folder, field()));
    else if (schema.type === 'boolean') this.refreshes.push(addCheckbox(folder, field()));
    else if (schema.enum) this.refreshes.push(addDropdown(folder, field()));
    else if (schema.prefixItems) this.refreshes.push(addVector(folder, field()));
    else if (schema.items && schema.items.enum) this.refreshes.push(...addCheckboxList(folder, field()));
  }

  private set(path: Path, text: string): void {
    const settingsFor = ({ records = [], view }: Scene): string[] => {
      // Colouring by the Lyapunov exponent needs its record, so the one control switches the other.
      const setting = `${path.join('.')}=${text}`;
      if (setting === 'view.colorBy=lyapunov')
        return [setting, `records=${[...new Set([...records, 'lyapunov'])].join()}`];
      const losesColours = path[0] === 'records' && view.colorBy === 'lyapunov' && !text.includes('lyapunov');
      return losesColours ? [setting, 'view.colorBy=fate'] : [setting];
    };
    reportErrors(this.session.edit((scene) => withSettings(scene, settingsFor(scene))));
  }
}
