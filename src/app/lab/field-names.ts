// A comparison's settings are stored as PATH=VALUE. On the page a field may go by its name in the panel.
import { group } from 'd3-array';
import { InputError, suggestion } from '../../core/errors.ts';
import { resolvePath } from '../../scene/edit.ts';
import { schemaAt, valueAt, type Path } from '../../scene/json-schema.ts';
import type { Scene } from '../../scene/schema.ts';
import { inPanelWords } from '../ui/wording.ts';

/** Only this many entries of a list get names. A path can still name any other. */
const MAX_NAMED_ENTRIES = 8;

function fieldsUnder(scene: Scene, path: Path): Path[] {
  const [schema, value] = [schemaAt(scene, path), valueAt(scene, path)];
  if (path[0] === 'view' || !schema || schema.const !== undefined) return [];
  if (schema.prefixItems) return [path, ...[0, 1, 2].map((axis) => [...path, axis])];
  if (!schema.properties && schema.type !== 'array') return [path];
  if (value === undefined || ['positions', 'velocities', 'pinned', 'pairs'].includes(String(path.at(-1))))
    return [];
  const keys = Array.isArray(value)
    ? [...value.slice(0, MAX_NAMED_ENTRIES).keys()]
    : Object.keys(schema.properties ?? {});
  return keys.flatMap((key) => fieldsUnder(scene, [...path, key]));
}

/** Each field's name by its path: its title, and its owner's too if another field has that title. */
export function fieldNamesOf(scene: Scene): Map<string, string> {
  const fields = fieldsUnder(scene, []).map((path) => {
    const { title } = schemaAt(scene, path)!;
    const full = path.length > 1 ? inPanelWords(path.join('.'), scene) : title!;
    return { path: path.join('.'), names: [title ?? full, full] };
  });
  const twins = [0, 1].map((form) => group(fields, ({ names }) => names[form]!.toLowerCase()));
  return new Map(
    fields.map(({ path, names }) => {
      const name = names.find(
        (each, form) => twins[form]!.get(each.toLowerCase())!.length === 1 && !/[=;]/.test(each),
      );
      return [path, name ?? path];
    }),
  );
}

function withEachField(entry: string, change: (field: string, value: string) => string): string[] {
  const settings = entry.split(';').filter((setting) => setting.trim() !== '');
  return settings.map((setting) => {
    const [, field, value] = /^([^=]+)=(.*)$/s.exec(setting) ?? [];
    if (field) return change(field.trim(), value!.trim());
    throw new InputError(
      `found ${JSON.stringify(setting)}; allowed: a name, "=" and a value, such as "Seed = 2"`,
    );
  });
}

/** `entry` is one of a valid scene's comparison. */
export function withFieldNames(entry: string, scene: Scene): string {
  const names = fieldNamesOf(scene);
  return withEachField(
    entry,
    (path, value) => `${names.get(resolvePath(scene, path).join('.')) ?? path} = ${value}`,
  ).join('; ');
}

export function withPaths(entry: string, scene: Scene): string {
  const names = [...fieldNamesOf(scene)];
  return withEachField(entry, (field, value) => {
    const [path] = names.find(([, name]) => name.toLowerCase() === field.toLowerCase()) ?? [];
    if (path || field.includes('.') || schemaAt(scene, [field])) return `${path ?? field}=${value}`;
    const hint = suggestion(
      field,
      names.map(([, name]) => name),
    );
    throw new InputError(
      `found ${JSON.stringify(field)}, which names no single setting of this scene.${hint}`,
    );
  }).join(';');
}
