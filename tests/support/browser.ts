import { chromium } from 'playwright-core';
import { findBrowser } from '../../src/node/swiftshader.ts';

const QUIET = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--no-first-run',
];

/** With the first flag alone the device is lost and screenshots are blank. */
const SOFTWARE_WEBGPU = [
  '--enable-unsafe-webgpu',
  '--enable-features=Vulkan',
  '--use-vulkan=swiftshader',
  '--use-webgpu-adapter=swiftshader',
  '--use-angle=swiftshader',
];

export function launchBrowser({ webgpu }: { webgpu: boolean }) {
  const executablePath = findBrowser();
  if (!executablePath) throw new Error('No Chromium was found. Install it, or set CHROME_PATH.');
  return chromium.launch({
    executablePath,
    args: [...QUIET, ...(webgpu ? SOFTWARE_WEBGPU : ['--disable-gpu'])],
  });
}
