// The programs that some tests need and npm cannot install, and how each system gets them.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { adapterHint, currentSystem, DISTRIBUTIONS } from '../../src/node/install-hints.ts';
import { findBrowser } from '../../src/node/swiftshader.ts';

const NO_ADAPTER_STATUS = 3;
const GPU_RUN = 'dist/node/cli.js run orbits --count 0 --steps 0 --backend gpu'.split(' ');

/** A system's entry is a list of its packages, or else an instruction. `other` serves the systems not listed. */
export const PREREQUISITES = [
  {
    name: 'a WebGPU adapter',
    isPresent: () => spawnSync(process.execPath, GPU_RUN).status !== NO_ADAPTER_STATUS,
    ...Object.fromEntries(
      Object.entries(DISTRIBUTIONS).map(([system, { adapterPackages }]) => [system, adapterPackages]),
    ),
    macos: adapterHint('macos'),
    windows: adapterHint('windows'),
    other: adapterHint('other'),
  },
  {
    name: 'Chrome or Chromium',
    isPresent: () => findBrowser() !== undefined,
    debian: ['chromium', 'fonts-dejavu-core'],
    ubuntu: 'install Chrome from https://www.google.com/chrome, or set CHROME_PATH',
    fedora: ['chromium', 'dejavu-sans-fonts'],
    arch: ['chromium', 'ttf-dejavu'],
    macos: 'brew install --cask google-chrome, or set CHROME_PATH',
    windows: 'winget install Google.Chrome, or set CHROME_PATH to chrome.exe or msedge.exe',
    other: 'install either, or set CHROME_PATH',
  },
  {
    name: 'GNU parallel',
    // The moreutils package has another program called parallel.
    isPresent: () => String(spawnSync('parallel', ['--version']).stdout).includes('GNU parallel'),
    debian: ['parallel'],
    ubuntu: ['parallel'],
    fedora: ['parallel'],
    arch: ['parallel'],
    macos: ['parallel'],
    windows: 'it has no Windows build, so run those tests under WSL (wsl --install)',
    other: 'see https://www.gnu.org/software/parallel',
  },
  {
    name: 'ffmpeg',
    isPresent: () => ['ffmpeg', 'ffprobe'].every((program) => spawnSync(program, ['-version']).status === 0),
    debian: ['ffmpeg'],
    ubuntu: ['ffmpeg'],
    fedora: ['ffmpeg-free'],
    arch: ['ffmpeg'],
    macos: ['ffmpeg'],
    windows: 'winget install ffmpeg',
    other: 'see https://ffmpeg.org/download.html',
  },
  {
    name: 'a POSIX shell',
    isPresent: () => spawnSync('sh', ['-c', 'command -v mkfifo']).status === 0,
    windows: 'run the tests from Git Bash (winget install Git.Git)',
    other: 'put sh and mkfifo on the PATH',
  },
  {
    name: 'a system that can make the server bundle',
    isPresent: () =>
      process.arch === 'x64' && existsSync('/etc/debian_version') && !process.config.variables.node_shared,
    other: 'use Debian or Ubuntu on x64, with a Node from https://nodejs.org',
  },
];

function instructionFor(prerequisite, system: string): string {
  const entry = prerequisite[system] ?? prerequisite.other;
  if (!Array.isArray(entry)) return entry;
  return `${system === 'macos' ? 'brew install' : DISTRIBUTIONS[system].install} ${entry.join(' ')}`;
}

export const thisMachine = {
  system: currentSystem() as string,
  isRoot: process.getuid?.() === 0,
  findMissing: () => PREREQUISITES.filter(({ isPresent }) => !isPresent()),
  run: (command: string) => {
    console.log(`Installing what the tests need: ${command}`);
    const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
    spawnSync(command, { shell: true, stdio: 'inherit', env });
  },
};

/** As root on a system with apt, installs what is missing. Returns a notice of what is still missing, or ''. */
export function ensurePrerequisites({ system, isRoot, findMissing, run } = thisMachine): string {
  let missing = findMissing();
  const packages = new Set(missing.flatMap((each) => (Array.isArray(each[system]) ? each[system] : [])));
  if (isRoot && ['debian', 'ubuntu'].includes(system) && packages.size > 0) {
    run(`apt-get update && apt-get install -y --no-install-recommends ${[...packages].join(' ')}`);
    missing = findMissing();
  }
  if (missing.length === 0) return '';
  const lines = missing.map((each) => `  ${each.name}: ${instructionFor(each, system)}`);
  return ['These are missing. The tests that need them fail, and all others run.', ...lines].join('\n');
}
