// npm runs this when it installs Halftwist from a git URL, which needs a build, but also at `npm ci` and `npx`.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { installLocked, readJson } from './install.js';
import { requireNode } from './node-version.js';

if (!existsSync('dist/node/cli.js') && !process.env.HALFTWIST_BUILDS_NEXT) {
  // Someone who installs the package runs no tests, so any Node that can run Vite will do.
  requireNode(readJson('package-lock.json').packages['node_modules/vite'].engines.node);
  // --ignore-scripts leaves out `prebuild`, which would apply the narrower range of package.json.
  const build = () =>
    spawnSync('npm run --silent --ignore-scripts build', { shell: true, stdio: ['ignore', 2, 2] }).status;
  process.exitCode = installLocked('.') === 0 && build() === 0 ? 0 : 1;
}
