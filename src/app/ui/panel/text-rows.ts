import type { FolderApi } from 'tweakpane';
import { withSettings } from '../../../scene/edit.ts';
import { schemaAt, valueAt, type FieldSchema, type Path } from '../../../scene/json-schema.ts';
import type { Session } from '../../session.ts';
import { addText, type Refresh } from './controls.ts';
import { reportErrors } from '../notices.ts';
import { parseTypedNumber } from '../typed-number.ts';

/** `k = 1, w = 1/3` as an object. A comma before a digit belongs to a number. */
function parseNamedNumbers(text: string): object {
  const entries = text.split(/;|,(?!\d)/).flatMap((entry) => {
    const [name = '', value = ''] = entry.split(/=(.*)/).map((part) => part.trim());
    return name || value ? [[name, parseTypedNumber(value, name)]] : [];
  });
  return Object.fromEntries(entries) as object;
}

/** The value that a row's text stands for. Empty text is 0 in a formula, and otherwise leaves the field out. */
function valueOf(text: string, { additionalProperties, formula, items }: FieldSchema): unknown {
  if (additionalProperties) return parseNamedNumbers(text);
  if (formula) return text || '0';
  if (items) return (text.match(/[^\s,;]+/g) ?? []).map((index) => parseTypedNumber(index, 'Pinned', true));
  return text || null;
}

function textOf(value: unknown): string {
  if (!(value instanceof Object)) return String(value);
  if (Array.isArray(value)) return value.join(', ');
  return Object.entries(value)
    .map((entry) => entry.join(' = '))
    .join(', ');
}

/** The rows of text for a field: a formula, three of them, a name, or a list of pins or of named numbers. */
export function addTextRows(folder: FolderApi, session: Session, path: Path): Refresh[] {
  const schema = schemaAt(session.scene, path)!;
  const addRow = (rowPath: Path, { title, description, default: initial = '' }: FieldSchema): Refresh =>
    addText(folder, {
      schema: { title, description, formula: Boolean(schema.formula ?? schema.additionalProperties) },
      read: () => textOf(valueAt(session.scene, rowPath) ?? initial),
      write(text) {
        // Typing a colour's formula would otherwise change nothing in the picture.
        const more = rowPath.at(-1) === 'colorFormula' ? ['view.colorBy=formula'] : [];
        const edited = session.edit((scene) =>
          withSettings(scene, [`${rowPath.join('.')}=${JSON.stringify(valueOf(text, schema))}`, ...more]),
        );
        reportErrors(edited);
        return edited;
      },
    });
  if (!schema.prefixItems) return [addRow(path, schema)];
  return ['x', 'y', 'z'].map((axis, index) =>
    addRow([...path, index], { ...schema, title: `${schema.title} ${axis}` }),
  );
}
