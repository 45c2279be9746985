// Completion, tooltips and errors for a scene's JSON, from the scene schema.
import type { Completion, CompletionContext, CompletionResult } from '@codemirror/autocomplete';
import type { Diagnostic } from '@codemirror/lint';
import type { EditorView, Tooltip } from '@codemirror/view';
import { findNodeAtLocation, getLocation, parse, parseTree } from 'jsonc-parser';
import { messageOf } from '../../../core/errors.ts';
import { readScene } from '../../../io/scene-file.ts';
import { variantsOf } from '../../../scene/comparison.ts';
import {
  describeAllowed,
  schemaAt,
  valueAt,
  type FieldSchema,
  type Path,
} from '../../../scene/json-schema.ts';
import type { Scene } from '../../../scene/schema.ts';
import { textElement } from '../../ui/dom.ts';

export function sceneOfText(text: string): Scene {
  const scene = readScene(new TextEncoder().encode(text));
  variantsOf(scene);
  return scene;
}

/** Where a line of an error's message points: to its line and column, or to the field that it begins with. */
function rangeOf(text: string, message: string): { from: number; to: number } {
  const [, line, column] = /^line (\d+), column (\d+)/.exec(message) ?? [];
  if (line) {
    const from = text
      .split('\n')
      .slice(0, Number(line) - 1)
      .reduce((sum, each) => sum + each.length + 1, Number(column) - 1);
    return { from, to: from + /^[^\s,]*/.exec(text.slice(from))![0].length };
  }
  const tree = parseTree(text);
  const path = message
    .split(': ')[0]!
    .split('.')
    .map((part) => (/^\d+$/.test(part) ? Number(part) : part));
  for (let depth = path.length; tree && depth > 0; depth--) {
    const node = findNodeAtLocation(tree, path.slice(0, depth));
    if (!node) continue;
    // An unknown key is marked itself, and so is the key of a value that spans lines.
    const marksKey =
      message.includes('unknown key') || text.slice(node.offset, node.offset + node.length).includes('\n');
    const { offset, length } =
      marksKey && node.parent?.type === 'property' ? node.parent.children![0]! : node;
    return { from: offset, to: offset + length };
  }
  return { from: 0, to: Math.min(1, text.length) };
}

export function errorsIn(text: string): Diagnostic[] {
  try {
    sceneOfText(text);
    return [];
  } catch (error) {
    // A formula's error goes on over indented lines.
    return messageOf(error)
      .split(/\n(?!\s)/)
      .map((message) => ({ ...rangeOf(text, message), severity: 'error', message }));
  }
}

function json(value: unknown): string {
  return JSON.stringify(value).replaceAll(',', ', ').replaceAll(':', ': ');
}

function firstValueOf(field: FieldSchema): unknown {
  const emptyValues = { object: {}, array: [], string: '', boolean: true, number: 1, integer: 1 };
  return field.default ?? field.const ?? field.enum?.[0] ?? emptyValues[field.type ?? 'number'];
}

/** The keys that an object lacks, or the values that a field allows. */
function choicesAt(document: unknown, path: Path, isKey: boolean): (Completion & { text: string })[] {
  const parent = path.slice(0, -1);
  if (isKey) {
    const present = (valueAt(document, parent) ?? {}) as object;
    return Object.entries(schemaAt(document, parent)?.properties ?? {})
      .filter(([key]) => !(key in present) || key === path.at(-1))
      .map(([label, field]) => ({
        label,
        detail: field.unit,
        info: field.description,
        text: `"${label}": ${json(firstValueOf(field))}`,
      }));
  }
  const list = path.at(-1) === 'type' ? parent.slice(0, -1) : parent;
  const { items } = schemaAt(document, list) ?? {};
  if (items && items.oneOf)
    return items.oneOf.map(({ properties, description }) => {
      const type = String(properties!.type!.const);
      return {
        label: type,
        info: description,
        text: list === parent ? `{ "type": "${type}" }` : `"${type}"`,
      };
    });
  const field = schemaAt(document, path);
  const values = field?.enum ?? (field?.type === 'boolean' ? [true, false] : []);
  return values.map((value) => ({ label: String(value), text: json(value) }));
}

export function complete(context: CompletionContext): CompletionResult | null {
  const text = context.state.doc.toString();
  const word = context.matchBefore(/[\w$-]*/)!;
  const isQuoted = text[word.from - 1] === '"';
  const { path, isAtPropertyKey, previousNode } = getLocation(text, word.from);
  const closesString = isQuoted && previousNode !== undefined && previousNode.offset !== word.from - 1;
  if (closesString || (word.from === word.to && !isQuoted && !context.explicit)) return null;
  const options = choicesAt(parse(text), path, isAtPropertyKey).map(({ text: whole, ...choice }) => ({
    ...choice,
    apply(view: EditorView, _: Completion, from: number, to: number): void {
      const after = view.state.sliceDoc(to, to + 200);
      const rest = (isQuoted ? /^[\w$-]*"?/ : /^[\w$-]*/).exec(after)![0];
      const following = after.slice(rest.length);
      // A key that has a value keeps it, and a new member gets its comma.
      const insert = isAtPropertyKey && /^\s*:/.test(following) ? `"${choice.label}"` : whole;
      const comma = /^\s*["{]/.test(following) ? ',' : '';
      const start = from - Number(isQuoted);
      view.dispatch({
        changes: { from: start, to: to + rest.length, insert: insert + comma },
        selection: { anchor: start + insert.length + comma.length },
        userEvent: 'input.complete',
      });
    },
  }));
  return { from: word.from, options, validFor: /^[\w$-]*$/ };
}

/** The meaning of the key under the pointer. */
export function describeKey(view: EditorView, position: number): Tooltip | null {
  const text = view.state.doc.toString();
  const { path, isAtPropertyKey, previousNode } = getLocation(text, position);
  const field = isAtPropertyKey && previousNode ? schemaAt(parse(text), path) : undefined;
  if (!field?.description) return null;
  const allowed = field.type === 'object' || field.items ? '' : ` Allowed: ${describeAllowed(field)}.`;
  return {
    pos: previousNode!.offset,
    end: previousNode!.offset + previousNode!.length,
    create: () => ({ dom: textElement('p', field.description + allowed) }),
  };
}
