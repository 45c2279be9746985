// npm runs this when it installs Halftwist from a git URL, which needs a build, but also at `npm ci` and `npx`.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';

if (!existsSync('dist/node/cli.js') && !process.env.HALFTWIST_BUILDS_NEXT) {
  const { status } = spawnSync('npm run --silent build', { shell: true, stdio: ['ignore', 2, 2] });
  process.exit(status ?? 1);
}
