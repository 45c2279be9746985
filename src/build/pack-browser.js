// Packs the built library for browsers alone, without Dawn, the command and the page. It prints the tarball's name.
import { execSync } from 'node:child_process';
import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import { readJson } from '../setup/install.js';

const STAGE = 'dist/browser';
const NODE_ONLY = ['node.js', 'parquet-worker.js'].map((name) => join('dist/library', name));
const ZOD = 'node_modules/zod';
const TYPES = join('dist/library/types');

const { name, version, description, license, author, type, exports } = readJson('package.json');
const { node: _node, ...mainEntry } = exports['.'];

/** The compiler writes the declarations of every module, and the public ones refer to only a few. */
const declarations = new Set([mainEntry.types, exports['./element'].types].map((path) => join(path)));
for (const path of declarations)
  for (const [, imported] of readFileSync(path, 'utf8').matchAll(/(?:from |import\()['"](\.[^'"]*)\.ts['"]/g))
    declarations.add(join(dirname(path), `${imported}.d.ts`));

rmSync(STAGE, { recursive: true, force: true });
for (const path of [
  'dist/library',
  'dist/element',
  'docs',
  'scene.schema.json',
  'README.md',
  'LICENSE',
  ...declarations,
])
  cpSync(path, join(STAGE, path), {
    recursive: true,
    filter: (source) => ![TYPES, ...NODE_ONLY].includes(join(source)),
  });

// The scene's types are inferred from its schema, so they need Zod's declarations, which are a twentieth of its package.
for (const file of readdirSync(ZOD, { recursive: true, encoding: 'utf8' }))
  if (/^(index|v4.(classic|core|locales).*)\.d\.ts$/.test(file))
    cpSync(join(ZOD, file), join(STAGE, TYPES, 'zod', file));
for (const path of declarations) {
  const toZod = relative(dirname(path), join(TYPES, 'zod')).replaceAll(sep, '/');
  const text = readFileSync(path, 'utf8').replaceAll(/(['"])zod(\/[^'"]*)?\1/g, `'./${toZod}$2/index.js'`);
  writeFileSync(join(STAGE, path), text);
}

const manifest = {
  name: `${name}-browser`,
  version,
  description,
  license,
  author,
  type,
  exports: { ...exports, '.': mainEntry },
};
writeFileSync(join(STAGE, 'package.json'), `${JSON.stringify(manifest, null, 2)}\n`);
execSync(`npm pack --silent ./${STAGE}`, { stdio: 'inherit' });
