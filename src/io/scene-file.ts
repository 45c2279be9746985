import { printParseErrorCode, visit } from 'jsonc-parser';
import { InputError } from '../core/errors.ts';
import { LIMITS, requireSize } from '../scene/limits.ts';
import { parseScene } from '../scene/parse.ts';
import type { Scene } from '../scene/schema.ts';

/** Windows tools write UTF-16, or UTF-8 with a byte-order mark, which the decoder drops. */
export function encodingOf(bytes: Uint8Array): string {
  const mark = `${bytes[0]},${bytes[1]}`;
  return mark === '255,254' ? 'utf-16le' : mark === '254,255' ? 'utf-16be' : 'utf-8';
}

export function decodeText(bytes: Uint8Array): string {
  try {
    return new TextDecoder(encodingOf(bytes), { fatal: true }).decode(bytes);
  } catch {
    throw new InputError('found bytes that are not text; allowed: JSON in UTF-8 or UTF-16');
  }
}

/** Unlike the library's own `parse`, this stops at the first fault, and lets no key hide an earlier one. */
function parseJsonWithComments(text: string): unknown {
  const root: unknown[] = [];
  const open: { values: unknown[]; keys?: Set<string> }[] = [{ values: root }];
  let opened = 0;
  const add = (value: unknown): void => void open.at(-1)!.values.push(value);
  const refuse = (line: number, column: number, problem: string): never => {
    throw new InputError(`line ${line + 1}, column ${column + 1}: ${problem}`);
  };
  const begin = (line: number, column: number, keys?: Set<string>): void => {
    if (open.length > LIMITS.nesting)
      refuse(line, column, `found JSON nested too deeply; allowed: at most ${LIMITS.nesting} levels`);
    if (++opened > LIMITS.listsAndObjects) {
      const most = LIMITS.listsAndObjects.toLocaleString('en');
      refuse(line, column, `found too many lists and objects; allowed: at most ${most}`);
    }
    open.push({ values: [], keys });
  };
  const end = (): void => {
    const { values, keys } = open.pop()!;
    // The copy has no room to grow, which would triple a vector's memory.
    add(keys ? Object.fromEntries(Array.from(keys, (key, at) => [key, values[at]])) : values.slice());
  };
  visit(
    text,
    {
      onLiteralValue: add,
      onArrayBegin: (_offset, _length, line, column) => begin(line, column),
      onObjectBegin: (_offset, _length, line, column) => begin(line, column, new Set()),
      onArrayEnd: end,
      onObjectEnd: end,
      onObjectProperty(key, _offset, _length, line, column): void {
        const keys = open.at(-1)!.keys!;
        if (keys.has(key))
          refuse(line, column, `found ${JSON.stringify(key)} a second time; allowed: each key once`);
        keys.add(key);
      },
      onError(code, offset, _length, line, column): void {
        const problem = printParseErrorCode(code).replaceAll(/(?<=.)[A-Z]/g, ' $&');
        const [near] = text.slice(offset, offset + 20).split(/[\r\n]/);
        const found = offset < text.length ? JSON.stringify(near) : 'the end';
        refuse(line, column, `not JSON (${problem.toLowerCase()}) at ${found}`);
      },
    },
    { allowTrailingComma: true },
  );
  return root[0];
}

/** Reads JSON that may have comments and trailing commas. */
export function readScene(bytes: Uint8Array): Scene {
  requireSize(bytes.length, LIMITS.sceneFileBytes);
  return parseScene(parseJsonWithComments(decodeText(bytes)));
}

/** Indented, with each vector on one line. */
export function sceneText(scene: Scene): string {
  return JSON.stringify(scene, null, 2).replaceAll(
    /\[\n[-+\d\s.,e]+\]/g,
    (list) => `[${list.slice(1, -1).trim().replaceAll(/\s+/g, ' ')}]`,
  );
}
