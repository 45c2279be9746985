import { expect, onTestFinished, test, vi } from 'vitest';
import { adapterHint, identifySystem } from '../../src/node/install-hints.ts';
import { ensurePrerequisites, PREREQUISITES } from './prerequisites.ts';

const [adapter, browser, parallel] = PREREQUISITES;

/** A machine that lacks `missing`, until it has run a command if `installWorks`. */
function machineWithout(missing, system, { isRoot = false, installWorks = true } = {}) {
  const run = vi.fn<(command: string) => void>();
  return { system, isRoot, run, findMissing: () => (installWorks && run.mock.calls.length ? [] : missing) };
}

test.each([
  ['linux', 'NAME="Debian GNU/Linux"\nID=debian\n', 'debian'],
  ['linux', 'ID=ubuntu\nID_LIKE=debian\n', 'ubuntu'],
  ['linux', 'ID=pop\nID_LIKE="ubuntu debian"\n', 'ubuntu'],
  ['linux', 'VERSION_ID=41\nID=fedora\n', 'fedora'],
  ['linux', 'ID="rocky"\nID_LIKE="rhel centos fedora"\n', 'fedora'],
  ['linux', 'ID=manjaro\nID_LIKE=arch\n', 'arch'],
  ['linux', 'ID=nixos\n', 'other'],
  ['freebsd', '', 'other'],
  ['darwin', '', 'macos'],
  ['win32', '', 'windows'],
])('%s with os-release %j is %s', (platform, osRelease, system) => {
  expect(identifySystem(platform, osRelease)).toBe(system);
});

test.each([
  ['debian', ['apt-get']],
  ['ubuntu', ['apt-get']],
  ['fedora', ['dnf']],
  ['arch', ['pacman']],
  ['macos', ['brew']],
  ['windows', ['winget']],
  ['other', []],
])('on %s the notice names each missing thing, and only the package manager %j', (system, managers) => {
  const machine = machineWithout(PREREQUISITES, system);
  const notice = ensurePrerequisites(machine);
  for (const { name } of PREREQUISITES) expect(notice).toContain(`\n  ${name}: `);
  expect(notice).not.toContain('undefined');
  expect([...new Set(notice.match(/apt-get|dnf|pacman|brew|winget/g))]).toEqual(managers);
  expect(machine.run).not.toHaveBeenCalled();
});

test.each([
  ['debian', 'sudo apt-get install chromium libvulkan1'],
  ['ubuntu', 'sudo apt-get install mesa-vulkan-drivers'],
  ['fedora', 'sudo dnf install mesa-vulkan-drivers'],
  ['arch', 'sudo pacman -S --needed vulkan-swrast'],
  ['macos', 'Metal'],
  ['windows', 'Direct3D 12'],
  ['other', 'Vulkan loader'],
] as const)('on %s the hint for a missing adapter says %j', (system, advice) => {
  expect(adapterHint(system)).toContain(advice);
});

test('the notice leaves out what is present', () => {
  expect(ensurePrerequisites(machineWithout([parallel], 'macos'))).toBe(
    'These are missing. The tests that need them fail, and all others run.\n  GNU parallel: brew install parallel',
  );
  const complete = machineWithout([], 'debian', { isRoot: true });
  expect([ensurePrerequisites(complete), complete.run.mock.calls]).toEqual(['', []]);
});

test('root on Debian installs what is missing', () => {
  const machine = machineWithout([adapter, browser, parallel], 'debian', { isRoot: true });
  expect(ensurePrerequisites(machine)).toBe('');
  expect(machine.run).toHaveBeenCalledExactlyOnceWith(
    'apt-get update && apt-get install -y --no-install-recommends chromium libvulkan1 fonts-dejavu-core parallel',
  );
});

test('root gets the notice when the install fails, or the system has no apt', () => {
  const offline = machineWithout([parallel], 'debian', { isRoot: true, installWorks: false });
  expect(ensurePrerequisites(offline)).toContain('apt-get install parallel');
  const fedora = machineWithout([parallel], 'fedora', { isRoot: true });
  expect(ensurePrerequisites(fedora)).toContain('dnf install parallel');
  expect(fedora.run).not.toHaveBeenCalled();
});

test('GNU parallel is missing when it is not on the PATH', () => {
  vi.stubEnv('PATH', 'nowhere');
  onTestFinished(() => void vi.unstubAllEnvs());
  expect(parallel.isPresent()).toBe(false);
});
