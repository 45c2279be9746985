import { Pane, type FolderApi } from 'tweakpane';
import { particleCount } from '../scene/bodies/index.ts';
import { withSettings } from '../scene/edit.ts';
import { InputError } from '../scene/errors.ts';
import { entriesOf, FORCE_NAMES } from '../scene/forces/index.ts';
import { kindsOf } from '../scene/links/linkage.ts';
import { outlineAt, valueAt, type Outline, type Path } from '../scene/outline.ts';
import type { Scene } from '../scene/schema.ts';
import {
  addChoice,
  addNumber,
  addOptions,
  addSwitch,
  addVector,
  type Field,
  type Refresh,
} from './controls.ts';
import { isRoomy } from './dom.ts';
import { attempt } from './notices.ts';
import type { Session } from './session.ts';

/** More folders than this would make the panel slow and no more useful. */
const MOST_BODIES_SHOWN = 32;

/** What decides which controls there are. */
function layoutOf({ forces, colliders, fates, bodies }: Scene): string {
  return JSON.stringify([
    FORCE_NAMES.map((name) => [name in forces, entriesOf(forces, name)]),
    colliders.map(({ type }) => type),
    fates !== undefined,
    bodies.map((body) => [
      body.type,
      body.name,
      typeof body.mass,
      // A number that is left out has only its switch.
      [body, ...kindsOf(body).map(({ path }) => valueAt(body, path))].map((part) =>
        Object.keys(part as object),
      ),
    ]),
  ]);
}

function startsOpen({ forces, colliders }: Scene, folder: string): boolean {
  const windy = forces.drag?.wind.some(Boolean);
  const main = forces.mobius
    ? 'forces.mobius'
    : windy
      ? 'forces.drag'
      : colliders.length > 0
        ? 'colliders.0'
        : 'forces.gravity';
  return folder === 'view' || folder === main;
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

  constructor(container: HTMLElement, session: Session) {
    this.session = session;
    this.pane = new Pane({ container, title: 'Parameters', expanded: isRoomy() });
  }

  attach(): void {
    this.session.addEventListener('change', () => this.show());
    // There is seldom room for both.
    this.session.addEventListener('laboratory', () => (this.pane.expanded = false));
    this.show();
  }

  private show(): void {
    const layout = layoutOf(this.session.scene);
    if (layout === this.layout) {
      for (const refresh of this.refreshes) refresh();
      return;
    }
    this.layout = layout;
    const focused = this.pane.element.querySelector(':focus')?.ariaLabel;
    for (const child of this.pane.children) child.dispose();
    this.refreshes = [this.addTotalCount()];
    this.addSection(this.pane, ['view']);
    for (const name of FORCE_NAMES) this.addSection(this.pane, ['forces', name], { optional: true });
    for (const index of this.session.scene.colliders.keys()) this.addSection(this.pane, ['colliders', index]);

    const more = this.addFolder(this.pane, 'more', 'Bodies, fates and time');
    for (const [index, body] of this.session.scene.bodies.slice(0, MOST_BODIES_SHOWN).entries()) {
      this.addSection(more, ['bodies', index], { name: body.name ?? String(index) });
    }
    this.addSection(more, ['fates'], { optional: true });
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

  private addFolder(parent: FolderApi, key: string, title: string): FolderApi {
    return parent
      .addFolder({ title, expanded: this.openFolders.get(key) ?? startsOpen(this.session.scene, key) })
      .on('fold', ({ expanded }) => this.openFolders.set(key, expanded));
  }

  private addSection(parent: FolderApi, path: Path, { optional = false, name = '' } = {}): void {
    const { title = '', description, type } = outlineAt(this.session.scene, path)!;
    const folder = this.addFolder(parent, path.join('.'), name ? `${title}: ${name}` : title);
    const present = (): boolean => valueAt(this.session.scene, path) !== undefined;
    if (present() && type === 'array') this.addEntries(folder, path);
    const advanced = present() && type !== 'array' ? this.addFields(folder, path) : undefined;
    if (!optional) return;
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
      this.addSection(folder, [...path, index], { name: String(index) });
  }

  /** Returns the folder of advanced fields, if there are any. */
  private addFields(folder: FolderApi, path: Path): FolderApi | undefined {
    const { scene } = this.session;
    const keys = Object.keys(outlineAt(scene, path)!.properties!);
    const fields = keys.map((key) => [key, outlineAt(scene, [...path, key])!] as const);
    for (const [key, outline] of fields)
      if (!outline.advanced) this.addField(folder, [...path, key], outline);
    if (!fields.some(([, outline]) => outline.advanced)) return undefined;
    const advanced = this.addFolder(folder, [...path, 'more'].join('.'), 'More');
    for (const [key, outline] of fields)
      if (outline.advanced) this.addField(advanced, [...path, key], outline);
    return advanced;
  }

  private addOptionalNumber(folder: FolderApi, path: Path, outline: Outline): void {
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
  private addField(folder: FolderApi, path: Path, outline: Outline): void {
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
