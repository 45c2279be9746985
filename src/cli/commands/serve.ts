import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { fileURLToPath } from 'node:url';
import { Command, Option } from 'commander';
import { InputError } from '../../core/errors.ts';
import { parseWholeNumber } from '../support/options.ts';
import { print, printStderr } from '../support/output.ts';

/** The command is built into dist/node, beside dist/app. */
const APP_FOLDER = '../app';

async function serve({ port }: { port: number }): Promise<void> {
  if (port > 65_535) throw new InputError(`--port: found ${port}; allowed: 0 to 65535`);
  const folder = fileURLToPath(new URL(APP_FOLDER, import.meta.url));
  if (!existsSync(folder)) throw new Error('The app is not built. Run: npm run build');

  const { default: sirv } = await import('sirv');
  // sirv lists the folder once, at the start, and serves only those files.
  const server = createServer(sirv(folder, { etag: true })).listen(port, '127.0.0.1');
  await once(server, 'listening').catch((error: NodeJS.ErrnoException) => {
    throw error.code === 'EADDRINUSE'
      ? new Error(`Port ${port} is in use. Choose another with --port.`)
      : error;
  });
  print(`http://localhost:${(server.address() as AddressInfo).port}/`);
  printStderr('Press Ctrl-C to stop.');
  await once(server, 'close');
}

export const serveCommand = new Command('serve')
  .description('serve the built app on localhost')
  .addOption(
    new Option('--port <N>', 'the port; 0 takes any free one').argParser(parseWholeNumber).default(4173),
  )
  .action(serve);
