import { execSync, spawnSync } from 'node:child_process';
import { findBrowser } from '../../src/node/swiftshader.ts';

const INSTALL =
  'apt-get update && apt-get install -y --no-install-recommends chromium libvulkan1 fonts-dejavu-core parallel';
const NO_ADAPTER = 3;

function whatIsMissing(): string {
  const probe = spawnSync(
    process.execPath,
    'dist/node/cli.js run orbits --count 0 --steps 0 --backend gpu'.split(' '),
  );
  return [
    probe.status === NO_ADAPTER && 'a WebGPU adapter',
    !findBrowser() && 'Chromium',
    spawnSync('parallel', ['--version']).error && 'GNU parallel',
  ]
    .filter(Boolean)
    .join(' and ');
}

/** Before any test: builds what the command line and page tests run, and sees to the programs that they need. */
export function setup(): void {
  for (const mode of ['production', 'node']) {
    execSync(`npx vite build --mode ${mode} --logLevel warn`, {
      stdio: 'inherit',
      env: { ...process.env, NODE_ENV: 'production' },
    });
  }
  const missing = whatIsMissing();
  if (!missing) return;
  if (process.getuid?.() !== 0) {
    // Thrown, the one line that matters would be lost in a stack trace.
    console.error(`The tests need ${missing}. On Debian, run:\n\n  sudo sh -c '${INSTALL}'\n`);
    process.exit(1);
  }
  console.log(`The tests need ${missing}. Installing Debian's: ${INSTALL}`);
  execSync(INSTALL, { stdio: 'inherit', env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' } });
  const stillMissing = whatIsMissing();
  if (stillMissing) throw new Error(`The tests still lack ${stillMissing}.`);
}
