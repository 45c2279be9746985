// How to get a WebGPU adapter, in the terms of the user's operating system.
import { existsSync, readFileSync } from 'node:fs';
import util from 'node:util';

/** For each Linux distribution, its install command and the packages of a software adapter. */
export const DISTRIBUTIONS = {
  // Debian's Chromium includes SwiftShader. The others get Mesa's lavapipe.
  debian: { install: 'sudo apt-get install', adapterPackages: ['chromium', 'libvulkan1'] },
  ubuntu: { install: 'sudo apt-get install', adapterPackages: ['mesa-vulkan-drivers', 'libvulkan1'] },
  fedora: { install: 'sudo dnf install', adapterPackages: ['mesa-vulkan-drivers', 'vulkan-loader'] },
  arch: { install: 'sudo pacman -S --needed', adapterPackages: ['vulkan-swrast', 'vulkan-icd-loader'] },
};

type Distribution = keyof typeof DISTRIBUTIONS;
export type System = Distribution | 'macos' | 'windows' | 'other';

const OS_RELEASE = '/etc/os-release';

/** `osRelease` is the text of /etc/os-release. A derived distribution counts as the first known one that it names. */
export function identifySystem(platform: string, osRelease: string): System {
  if (platform === 'darwin') return 'macos';
  if (platform === 'win32') return 'windows';
  const { ID = '', ID_LIKE = '' } = util.parseEnv(osRelease) as Record<string, string | undefined>;
  return [ID, ...ID_LIKE.split(' ')].find((id): id is Distribution => id in DISTRIBUTIONS) ?? 'other';
}

export function currentSystem(): System {
  return identifySystem(process.platform, existsSync(OS_RELEASE) ? readFileSync(OS_RELEASE, 'utf8') : '');
}

export function adapterHint(system: System): string {
  if (system === 'macos') return 'WebGPU needs Metal: update macOS, or run outside the virtual machine.';
  if (system === 'windows') return "WebGPU needs Direct3D 12: update your GPU's driver.";
  if (system === 'other')
    return "Install your GPU's driver for Vulkan, or Mesa's lavapipe, along with the Vulkan loader.";
  const { install, adapterPackages } = DISTRIBUTIONS[system];
  return `Install your GPU's driver, or a software adapter (${install} ${adapterPackages.join(' ')}).`;
}
