// Packs the built library for browsers alone, without Dawn, the command and the page. It prints the tarball's name.
import { execSync } from 'node:child_process';
import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { readJson } from '../setup/install.js';

const STAGE = 'dist/browser';
const NODE_ONLY = ['node.js', 'parquet-worker.js'].map((name) => join('dist/library', name));
const TYPES = join('dist/library/types');

const { name, version, description, license, author, type, exports, dependencies } = readJson('package.json');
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

const manifest = {
  name: `${name}-browser`,
  version,
  description,
  license,
  author,
  type,
  exports: { ...exports, '.': mainEntry },
  // The scene's types are inferred from its schema. No code imports this.
  dependencies: { zod: dependencies.zod },
};
writeFileSync(join(STAGE, 'package.json'), `${JSON.stringify(manifest, null, 2)}\n`);
execSync(`npm pack --silent ./${STAGE}`, { stdio: 'inherit' });
