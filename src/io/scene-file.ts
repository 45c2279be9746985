import { printParseErrorCode, visit } from 'jsonc-parser';
import { InputError, messageOf } from '../core/errors.ts';
import { childOf, schemaAt } from '../scene/json-schema.ts';
import { LIMITS, requireSize } from '../scene/limits.ts';
import { parseScene } from '../scene/parse.ts';
import type { Scene } from '../scene/schema.ts';
import type { OpenFile } from './read/mesh/source.ts';
import { decodeJsonText } from './text-encoding.ts';

/** Unlike jsonc-parser's own `parse`, this stops at the first error, refuses duplicate keys and limits the nesting. */
function parseJsonWithComments(text: string): unknown {
  const root: unknown[] = [];
  const stack: { values: unknown[]; keys?: Set<string> }[] = [{ values: root }];
  let containerCount = 0;
  const add = (value: unknown): void => void stack.at(-1)!.values.push(value);
  const refuse = (line: number, column: number, problem: string): never => {
    throw new InputError(`line ${line + 1}, column ${column + 1}: ${problem}`);
  };
  const begin = (line: number, column: number, keys?: Set<string>): void => {
    if (stack.length > LIMITS.nesting)
      refuse(line, column, `found JSON nested too deeply; allowed: at most ${LIMITS.nesting} levels`);
    if (++containerCount > LIMITS.listsAndObjects) {
      const limit = LIMITS.listsAndObjects.toLocaleString('en');
      refuse(line, column, `found too many lists and objects; allowed: at most ${limit}`);
    }
    stack.push({ values: [], keys });
  };
  const end = (): void => {
    const { values, keys } = stack.pop()!;
    // `slice` drops the array's spare capacity, which would triple the memory of a list of vectors.
    add(keys ? Object.fromEntries(Array.from(keys, (key, index) => [key, values[index]])) : values.slice());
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
        const keys = stack.at(-1)!.keys!;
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

function readDocument(bytes: Uint8Array): unknown {
  requireSize(bytes.length, LIMITS.sceneFileBytes);
  return parseJsonWithComments(decodeJsonText(bytes));
}

/** Reads JSON that may have comments and trailing commas. */
export function readScene(bytes: Uint8Array): Scene {
  return parseScene(readDocument(bytes));
}

/** The same, for a scene whose bodies or colliders may name a mesh's `file`. The result has those meshes inline. */
export async function readSceneWithFiles(
  bytes: Uint8Array,
  open: OpenFile,
): Promise<{ scene: Scene; warnings: string[] }> {
  const document = readDocument(bytes);
  const warnings: string[] = [];
  for (const key of ['bodies', 'colliders']) {
    const entries = childOf(document, key);
    for (const [index, entry] of (Array.isArray(entries) ? entries : []).entries()) {
      if (typeof childOf(entry, 'file') !== 'string' || !schemaAt(document, [key, index, 'file'])) continue;
      try {
        const read = await (await import('./mesh.ts')).withMeshRead(entry as { file: string }, open);
        (entries as unknown[])[index] = read.entry;
        warnings.push(...read.warnings);
      } catch (error) {
        throw new InputError(`${key}.${index}.file: ${messageOf(error)}`);
      }
    }
  }
  return { scene: parseScene(document), warnings };
}

/** A scene as indented JSON, with each vector on one line. */
export function sceneText(scene: Scene): string {
  return JSON.stringify(scene, null, 2).replaceAll(
    /\[\n[-+\d\s.,e]+\]/g,
    (list) => `[${list.slice(1, -1).trim().replaceAll(/\s+/g, ' ')}]`,
  );
}
