// How to get a WebGPU adapter or ffmpeg, in the terms of the user's operating system.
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

export function ffmpegHint(system: System): string {
  if (system === 'other') return 'See https://ffmpeg.org/download.html.';
  const others = { macos: 'brew install', windows: 'winget install' };
  const install = system === 'macos' || system === 'windows' ? others[system] : DISTRIBUTIONS[system].install;
  return `Install it (${install} ${system === 'fedora' ? 'ffmpeg-free' : 'ffmpeg'}).`;
}

/** Why the prebuilt Dawn may not load. No driver helps with that. */
export function dawnHint(platform: string): string {
  if (platform === 'darwin')
    return 'It needs macOS 15 or later. On an older one, the page still runs in a browser, from `halftwist serve`.';
  if (platform === 'linux')
    return 'It needs glibc 2.34 and the C++ library of GCC 12 (GLIBCXX_3.4.30), which RHEL 8 and 9 lack. Use a container of Debian 12 or Ubuntu 22.04, or on RHEL 9 put a newer libstdc++ on LD_LIBRARY_PATH.';
  return 'The `webgpu` package may have no build for this system. The page still runs in a browser, from `halftwist serve`.';
}
