import { spawnSync } from 'node:child_process';
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join, resolve } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { readScene } from '../../src/io/scene-file.ts';
import { COMMAND } from '../support/command.ts';

const PAGES = [
  'README.md',
  ...readdirSync('docs')
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
];
const matches = (pattern: RegExp) =>
  PAGES.flatMap((page) =>
    [...readFileSync(page, 'utf8').matchAll(pattern)].map(([, found]) => [page, found]),
  );
const COMMANDS = matches(/^```sh\n([^`]*)```/gm);
const SCENES = matches(/^```json\n([^`]*)```/gm);
const LINKS = matches(/\]\((?!https:)([^)]+)/g);

test('commands, scenes and links are found in the manual', () => {
  for (const found of [COMMANDS, SCENES, LINKS]) expect(found).not.toHaveLength(0);
});

const folder = mkdtempSync(join(tmpdir(), 'halftwist-'));
afterAll(() => rmSync(folder, { recursive: true }));

/** Stand-ins for the programs that the manual calls. Of two equal options the later wins, which keeps the runs short. */
const PROGRAMS = {
  npx: `[ "$1" = halftwist ] || exec test -x "${resolve('node_modules/.bin')}/$1"
    shift
    case "$*" in
      validate | serve*) exit ;; # These have tests of their own.
      *--shard*) set -- "$@" --count 40 --set duration=1 --backend cpu ;;
      map*) set -- "$@" --size 32 --set duration=20 ;;
      sweep* | solve* | compare* | history*) set -- "$@" --count 100 --set duration=20 ;;
      trust* | 'run '*jumps* | 'validate '*) set -- "$@" --count 400 ;;
      'aim artillery'*) set -- "$@" --set dt=0.1 ;;
    esac
    exec "${process.execPath}" "${COMMAND}" "$@"`,
  // Scripts need only exist, and tests/package installs the package.
  npm: `case $1 in install | pack) exit ;; run) shift ;; esac
    grep -q "\\"$1\\":" "${resolve('package.json')}"`,
  sbatch: `tasks=0
    for word; do case $word in --array=*) tasks=$(seq $(echo "\${word#*=}" | tr - ' ')) ;; esac; done
    for task in $tasks; do SLURM_ARRAY_TASK_ID=$task sh -c "$word" > /dev/null || exit; done
    echo 1`,
};
const programs = join(folder, 'bin');
mkdirSync(programs);
for (const [name, script] of Object.entries(PROGRAMS))
  writeFileSync(join(programs, name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });

test.each(COMMANDS)('the commands in %s run (block %#)', (page, block) => {
  const cwd = join(folder, page);
  mkdirSync(cwd, { recursive: true });
  const [, scene] = SCENES.find(([other]) => other === page) ?? [];
  if (scene) writeFileSync(join(cwd, 'scene.json'), scene);
  const script = block
    .replaceAll(/^(.*)# exits (\d)$/gm, 'status=0; $1 || status=$$?; test $$status = $2')
    // The shell overlooks a failure to the left of &&.
    .replaceAll(/ &&$/gm, '');
  const env = { ...process.env, PATH: programs + delimiter + process.env.PATH };
  const { status, stderr } = spawnSync('sh', ['-exc', script], {
    cwd,
    env,
    encoding: 'utf8',
    timeout: 230_000,
  });
  expect({ status, stderr }).toEqual({ status: 0, stderr: expect.stringContaining('+ ') });
});

test.each(SCENES)('the scene in %s is valid', (_, text) => {
  expect(readScene(Buffer.from(text)).version).toBe(1);
});

function anchorsOf(page: string): string[] {
  return Array.from(readFileSync(page, 'utf8').matchAll(/^#+ (.*)/gm), ([, heading]) =>
    heading
      .toLowerCase()
      .replaceAll(/[^\p{L}\d -]/gu, '')
      .replaceAll(' ', '-'),
  );
}

test('links between pages lead somewhere', () => {
  const broken = LINKS.filter(([page, link]) => {
    const [file, anchor] = link.split('#');
    const target = file ? join(dirname(page), file) : page;
    return !existsSync(target) || (anchor && !anchorsOf(target).includes(anchor));
  });
  expect(broken).toEqual([]);
});
