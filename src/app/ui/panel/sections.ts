import type { FolderApi } from 'tweakpane';
import type { ListedBody } from '../../../scene/bodies/index.ts';
import { withSettings } from '../../../scene/edit.ts';
import type { Vector } from '../../../scene/fields.ts';
import { isInUse, schemaAt, valueAt, type FieldSchema, type Path } from '../../../scene/json-schema.ts';
import type { Scene } from '../../../scene/schema.ts';
import type { Session } from '../../session.ts';
import { reportErrors } from '../notices.ts';
import { entryLabel } from '../wording.ts';
import {
  addDropdown,
  addNumber,
  addCheckboxList,
  addCheckbox,
  addVector,
  type FieldBinding,
  type Refresh,
} from './controls.ts';
import { addEventButton, addKeyframeButton } from './list-buttons.ts';
import { addMotionButton } from './motion-rows.ts';
import { addTextRows } from './text-rows.ts';

/** More folders, or pins in a row of text, than this would make the panel slow and no more useful. */
const MAX_ENTRIES_SHOWN = 32;
/** A body that lists up to this many particles has rows for each one's start. */
const MAX_STARTS_SHOWN = 8;

export const TOP_LEVEL_VIEW_FIELDS = ['playbackSpeed', 'colorBy'];

/** Whether the section at this path can be switched off. */
export function isOptional(path: Path): boolean {
  if (path.length === 3) return path[0] !== 'forces' && path[2] === 'motion';
  return path.length === 2 ? path[0] === 'forces' : ['fates', 'collisions'].includes(path.join());
}

export function titleOf(scene: Scene, path: Path): string {
  if (path.length === 0) return 'Time';
  const { title = '' } = schemaAt(scene, path)!;
  if (valueAt(scene, path) === undefined) return `${title} (off)`;
  if (typeof path.at(-1) !== 'number') return title;
  const label = entryLabel(scene, path);
  return label.toLowerCase().startsWith(title.toLowerCase())
    ? label[0]!.toUpperCase() + label.slice(1)
    : `${title}: ${label}`;
}

/** Builds the panel's folders and rows. Each is generated from the scene schema, with its title, unit, range and tooltip. */
export class Sections {
  /** The functions that update the rows built so far. */
  refreshes: Refresh[] = [];
  private readonly session: Session;
  /** The folders that the user has opened or closed. */
  private readonly openFolders = new Map<string, boolean>();
  /** The JSON of each section that was switched off, which is restored when it is switched on again in the same scene. */
  private readonly switchedOff = new Map<string, string>();

  constructor(session: Session) {
    this.session = session;
    session.addEventListener('open', () => this.switchedOff.clear());
  }

  addFolder(parent: FolderApi, key: string, title: string, startsOpen = false): FolderApi {
    return parent
      .addFolder({ title, expanded: this.openFolders.get(key) ?? startsOpen })
      .on('fold', ({ expanded }) => this.openFolders.set(key, expanded));
  }

  addSection(parent: FolderApi, path: Path): void {
    const [title, isEvent] = [titleOf(this.session.scene, path), path[1] === 'events'];
    this.fillSection(this.addFolder(parent, path.join('.'), title, isEvent), path);
  }

  fillSection(folder: FolderApi, path: Path): void {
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
  addFields(folder: FolderApi, path: Path): FolderApi | undefined {
    const { scene } = this.session;
    const keys = Object.keys(schemaAt(scene, path)!.properties!).filter(
      (key) => path[0] !== 'view' || !TOP_LEVEL_VIEW_FIELDS.includes(key),
    );
    const fields = keys.map((key) => [key, schemaAt(scene, [...path, key])!] as const);
    for (const [key, schema] of fields) if (!schema.advanced) this.addField(folder, [...path, key]);
    if (path[0] === 'fates') addEventButton(folder, this.session, path[2] as number | undefined);
    if (path[0] === 'view' && path[1] !== 'camera')
      addKeyframeButton(folder, this.session, path[2] as number | undefined);
    addMotionButton(folder, this.session, path);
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

  private addStarts(folder: FolderApi, path: Path): void {
    const body = (): ListedBody => valueAt(this.session.scene, path) as ListedBody;
    const { length } = body().positions;
    for (let index = 0; index < length && length <= MAX_STARTS_SHOWN; index++) {
      for (const [key, title] of [
        ['positions', 'Position'],
        ['velocities', 'Velocity'],
      ] as const) {
        const list = (): Vector[] => body()[key] ?? body().positions.map(() => [0, 0, 0]);
        const row = addVector(folder, {
          schema: {
            ...schemaAt(this.session.scene, [...path, key]),
            title: length > 1 ? `${title} ${index}` : title,
          },
          read: () => list()[index]!,
          write: (text) =>
            this.set(
              [...path, key],
              JSON.stringify(list().with(index, text.split(',').map(Number) as Vector)),
            ),
        });
        this.refreshes.push(row);
      }
    }
  }

  /** Constants and long lists get no control, and the list of objects has those for a name and for hiding. */
  addField(folder: FolderApi, path: Path): void {
    const schema = schemaAt(this.session.scene, path)!;
    // An optional field, such as the precision, shows its default while the scene leaves it out.
    const read = (): unknown => valueAt(this.session.scene, path) ?? schema.default;
    const field = <Value>(): FieldBinding<Value> => ({
      schema,
      read: () => read() as Value,
      write: (text) => this.set(path, text),
    });
    if (!isInUse(schema, valueAt(this.session.scene, path.slice(0, -1)))) return;
    if (path.length === 3 && isOptional(path)) return this.addSection(folder, path);
    if (schema.toggle) this.addOptionalNumber(folder, path, schema);
    const key = path.at(-1);
    const isProse = (path.length === 1 || path[0] === 'fates') && (key === 'name' || key === 'description');
    if (
      schema.const !== undefined ||
      key === 'hidden' ||
      key === 'groups' ||
      (read() === undefined && !isProse)
    )
      return;
    if (key === 'positions') return this.addStarts(folder, path.slice(0, -1));
    const isPins = key === 'pinned' && (read() as number[]).length <= MAX_ENTRIES_SHOWN;
    if (schema.formula || schema.additionalProperties || isProse || isPins) {
      this.refreshes.push(...addTextRows(folder, this.session, path));
      if (key === 'parameters') this.addFields(folder, path);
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
