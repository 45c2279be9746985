import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { shell } from '../setup/checkout.ts';

const NAMES = ['introduction', 'writing', 'view', 'element', 'laboratory', 'files', 'three'];
const blocks = Array.from(
  readFileSync('docs/library.md', 'utf8').matchAll(/^```\w+\n(.*?)^```/gms),
  ([, code]) => code,
);
if (blocks.length !== NAMES.length)
  throw new Error('Every example of docs/library.md needs a name and a test.');

/** The code blocks of the library's page, as a reader would paste them. */
export const examples: Record<string, string> = Object.fromEntries(
  NAMES.map((name, index) => [name, blocks[index]]),
);

/** What `tsc --strict` prints about these files. */
export function typeErrors(folder: string, files: string, module: string): string {
  const tsc = `node "${resolve('node_modules/typescript/bin/tsc')}"`;
  return shell(folder, `${tsc} ${files} --strict --noEmit --target es2022 --module ${module}`);
}
