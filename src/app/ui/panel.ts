import { Pane, type FolderApi } from 'tweakpane';
import { InputError } from '../../core/errors.ts';
import { isGenerated, particleCount } from '../../scene/bodies/index.ts';
import { resolvePath, withSettings } from '../../scene/edit.ts';
import { activeForces, forceNames } from '../../scene/forces/index.ts';
import { schemaAt, valueAt, type FieldSchema, type Path } from '../../scene/json-schema.ts';
import type { Scene } from '../../scene/schema.ts';
import type { Session } from '../session.ts';
import {
  addChoice,
  addNumber,
  addOptions,
  addSwitch,
  addVector,
  type Field,
  type Refresh,
} from './controls.ts';
import { byId, roomy } from './dom.ts';
import { attempt } from './notices.ts';

/** More folders than this would make the panel slow and no more useful. */
const MOST_BODIES_SHOWN = 32;

const FIRST_OF_VIEW = ['playbackSpeed', 'colorBy'];

/** A section that can be switched off. */
function isOptional(path: Path): boolean {
  return path.length === 2 ? path[0] === 'forces' : path.join() === 'fates';
}

/** Of a list, such as the bodies. */
interface Entry {
  name?: string;
  type?: string;
}

function titleOf(scene: Scene, path: Path): string {
  if (path.length === 0) return 'Time';
  const { title = '' } = schemaAt(scene, path)!;
  if (valueAt(scene, path) === undefined) return `${title} (off)`;
  if (typeof path.at(-1) !== 'number') return title;
  const { name, type } = valueAt(scene, path) as Entry;
  if (name && name.toLowerCase() !== title.toLowerCase()) return `${title}: ${name}`;
  const alike = (valueAt(scene, path.slice(0, -1)) as Entry[]).filter((other) => other.type === type);
  return alike.length > 1 ? `${title} ${path.at(-1)}` : title;
}

/** What decides which controls there are. */
/** The names of the fields that an object has, and those of its nested objects. Lists of numbers are passed over. */
function fieldNamesOf(value: unknown): unknown {
  if (typeof value !== 'object' || value === null) return null;
  if (!Array.isArray(value)) return Object.entries(value).map(([key, child]) => [key, fieldNamesOf(child)]);
  return typeof value[0] === 'object' && !Array.isArray(value[0]) ? value.map(fieldNamesOf) : null;
}

function layoutOf({ forces, colliders, fates, bodies, view }: Scene): string {
  return JSON.stringify([
    view.controls,
    forceNames().filter((name) => name in forces),
    activeForces(forces).map(({ name, entries }) => [name, entries]),
    colliders.map(({ type }) => type),
    fates !== undefined,
    bodies.map((body) => [
      body.type,
      body.name,
      typeof body.mass,
      // A number that is left out has only its switch.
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

/** Every control comes from the scene schema, with its title, unit, range and tooltip. */
export class Panel {
  private readonly session: Session;
  private readonly pane: Pane;
  /** The folders that the user has opened or closed. */
  private readonly openFolders = new Map<string, boolean>();
  /** What a section held, for when it is switched on again. */
  private readonly switchedOff = new Map<string, string>();
  private refreshes: Refresh[] = [];
  private layout = '';
  private compares = false;

  constructor(container: HTMLElement, session: Session) {
    this.session = session;
    this.pane = new Pane({ container, title: 'Parameters', expanded: roomy.matches });
  }

  attach(): void {
    this.session.addEventListener('change', () => this.show());
    this.session.addEventListener('laboratory', () => this.fold());
    roomy.addEventListener('change', () => this.fold());
    this.show();
  }

  /** It is open wherever it would not cover the scene, or a tile of a comparison. */
  private fold(): void {
    this.pane.expanded =
      roomy.matches && this.session.scene.view.compare.length === 0 && byId('laboratory').hidden === true;
  }

  private show(): void {
    const compares = this.session.scene.view.compare.length > 0;
    if (compares !== this.compares) this.fold();
    this.compares = compares;
    const layout = layoutOf(this.session.scene);
    if (layout === this.layout) {
      for (const refresh of this.refreshes) refresh();
      return;
    }
    this.layout = layout;
    const focused = this.pane.element.querySelector(':focus')?.ariaLabel;
    for (const child of this.pane.children) {
      // One that is only disposed of goes on listening to the pane, and is never freed.
      this.pane.remove(child);
      child.dispose();
    }
    const { scene } = this.session;
    this.refreshes = scene.bodies.some(isGenerated) ? [this.addTotalCount()] : [];
    for (const key of FIRST_OF_VIEW) this.addField(this.pane, ['view', key]);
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
      outline: {
        type: 'integer',
        title: 'Particles',
        description: 'The total, shared among the generated bodies. Starts again.',
      },
      read: () => particleCount(session.scene.bodies),
      write: (text) => attempt(setCount(text)),
    });
  }

  /** The fields of one section share a folder. */
  private addFeatured(): void {
    const { scene } = this.session;
    const folders = new Map<string, FolderApi>();
    for (const path of featuredIn(scene)) {
      const isSection = isOptional(path) || schemaAt(scene, path)!.properties !== undefined;
      const owner = isSection ? path : path.slice(0, -1);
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
    this.fillSection(this.addFolder(parent, path.join('.'), titleOf(this.session.scene, path)), path);
  }

  private fillSection(folder: FolderApi, path: Path): void {
    const { title = '', description, type } = schemaAt(this.session.scene, path)!;
    const present = (): boolean => valueAt(this.session.scene, path) !== undefined;
    if (present() && type === 'array') this.addEntries(folder, path);
    const advanced = present() && type !== 'array' ? this.addFields(folder, path) : undefined;
    if (!isOptional(path)) return;
    this.refreshes.push(
      addSwitch(advanced ?? folder, {
        outline: { title: `${title} on`, description },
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
    for (const index of (valueAt(this.session.scene, path) as unknown[]).slice(0, MOST_BODIES_SHOWN).keys())
      this.addSection(folder, [...path, index]);
  }

  /** Returns the folder of advanced fields, if there are any. */
  private addFields(folder: FolderApi, path: Path): FolderApi | undefined {
    const { scene } = this.session;
    const keys = Object.keys(schemaAt(scene, path)!.properties!).filter(
      (key) => path[0] !== 'view' || !FIRST_OF_VIEW.includes(key),
    );
    const fields = keys.map((key) => [key, schemaAt(scene, [...path, key])!] as const);
    for (const [key, outline] of fields) if (!outline.advanced) this.addField(folder, [...path, key]);
    if (!fields.some(([, outline]) => outline.advanced)) return undefined;
    const advanced = this.addFolder(folder, [...path, 'more'].join('.'), 'More');
    for (const [key, outline] of fields) if (outline.advanced) this.addField(advanced, [...path, key]);
    return advanced;
  }

  private addOptionalNumber(folder: FolderApi, path: Path, outline: FieldSchema): void {
    const key = path.join('.');
    const value = (): unknown => valueAt(this.session.scene, path);
    const toggle = (on: string): void => {
      if (value() !== undefined) this.switchedOff.set(key, JSON.stringify(value()));
      this.set(path, on === 'true' ? (this.switchedOff.get(key) ?? String(outline.slider![1] / 10)) : 'null');
    };
    this.refreshes.push(
      addSwitch(folder, {
        outline: { ...outline, title: outline.toggle, unit: undefined },
        read: () => value() !== undefined,
        write: toggle,
      }),
    );
  }

  /** Constants, text and lists of points get no control. */
  private addField(folder: FolderApi, path: Path): void {
    const outline = schemaAt(this.session.scene, path)!;
    const field = <Value>(): Field<Value> => ({
      outline,
      read: () => valueAt(this.session.scene, path) as Value,
      write: (text) => this.set(path, text),
    });
    const value = valueAt(this.session.scene, path);
    if (outline.toggle) this.addOptionalNumber(folder, path, outline);
    if (outline.const !== undefined || value === undefined) return;
    if (path[0] === 'bodies' && outline.properties) this.addSection(folder, path);
    if (outline.items && outline.items.properties) this.addEntries(folder, path);
    if (outline.type === 'number' || outline.type === 'integer')
      this.refreshes.push(addNumber(folder, field()));
    else if (outline.type === 'boolean') this.refreshes.push(addSwitch(folder, field()));
    else if (outline.enum) this.refreshes.push(addChoice(folder, field()));
    else if (outline.prefixItems) this.refreshes.push(addVector(folder, field()));
    else if (outline.items && outline.items.enum) this.refreshes.push(...addOptions(folder, field()));
  }

  private set(path: Path, text: string): void {
    attempt(this.session.edit((scene) => withSettings(scene, [`${path.join('.')}=${text}`])));
  }
}
