import { parse, printParseErrorCode, visit, type ParseError } from 'jsonc-parser';
import { InputError } from '../scene/errors.ts';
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

function describeSyntaxError(text: string, { error, offset }: ParseError): string {
  const lines = text.slice(0, offset).split('\n');
  const problem = printParseErrorCode(error)
    .replaceAll(/(?<=.)[A-Z]/g, ' $&')
    .toLowerCase();
  const found =
    offset < text.length ? JSON.stringify(text.slice(offset, offset + 20).split(/[\r\n]/)[0]) : 'the end';
  return `line ${lines.length}, column ${lines.at(-1)!.length + 1}: not JSON (${problem}) at ${found}`;
}

/** JSON lets the later of two equal keys win in silence. */
function refuseRepeatedKeys(text: string): void {
  const open: Set<string>[] = [];
  visit(text, {
    onObjectBegin: () => void open.push(new Set()),
    onObjectEnd: () => void open.pop(),
    onObjectProperty(key, _offset, _length, line, column): void {
      if (open.at(-1)!.has(key)) {
        throw new InputError(
          `line ${line + 1}, column ${column + 1}: found ${JSON.stringify(key)} a second time; allowed: each key once`,
        );
      }
      open.at(-1)!.add(key);
    },
  });
}

/** Reads JSON that may have comments and trailing commas. */
export function readScene(bytes: Uint8Array): Scene {
  const text = decodeText(bytes);
  const errors: ParseError[] = [];
  let document: unknown;
  try {
    document = parse(text, errors, { allowTrailingComma: true });
  } catch {
    throw new InputError('found JSON nested too deeply to be a scene');
  }
  if (errors[0]) throw new InputError(describeSyntaxError(text, errors[0]));
  refuseRepeatedKeys(text);
  return parseScene(document);
}

/** Indented, with each vector on one line. */
export function sceneText(scene: Scene): string {
  return JSON.stringify(scene, null, 2).replaceAll(
    /\[\n[-+\d\s.,e]+\]/g,
    (list) => `[${list.slice(1, -1).trim().replaceAll(/\s+/g, ' ')}]`,
  );
}
