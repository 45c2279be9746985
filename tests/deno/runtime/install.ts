import { installLocked } from '../../../src/setup/install.js';

const FOLDER = 'tests/deno/runtime';

/** Installs the locked Deno if it is missing, and returns the path of the Node script that launches it. */
export function installDeno(): string {
  if (installLocked(FOLDER) !== 0)
    throw new Error(`Deno could not be installed: npm ci failed in ${FOLDER}.`);
  return `${FOLDER}/node_modules/deno/bin.cjs`;
}
