import { chromium } from 'playwright-core';
import { findBrowser } from '../../src/node/swiftshader.ts';

const QUIET = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--no-first-run',
];

const DISABLED_FEATURES = [
  // With these, Chromium starts a renderer for its own toolbar in every window, a third of the cost of opening the app.
  'InitialWebUI',
  'WebUIOmniboxAimPopup',
  'WebUIOmniboxFullPopup',
  'WebUIOmniboxPopup',
  'WebUIReloadButton',
  // This list replaces Playwright's, so those of its entries that matter here are repeated.
  'AimEnabled',
  'MediaRouter',
  'NetworkTimeServiceQuerying',
  'OptimizationHints',
  'PaintHolding',
];

/** With the first flag alone the device is lost and screenshots are blank. */
const SOFTWARE_WEBGPU = [
  '--enable-unsafe-webgpu',
  '--enable-features=Vulkan',
  '--use-vulkan=swiftshader',
  '--use-webgpu-adapter=swiftshader',
  '--use-angle=swiftshader',
  // Otherwise SwiftShader compiles shaders for the page's text and panels too, a fifth of the cost of opening it.
  '--disable-gpu-rasterization',
];

export function launchBrowser({ webgpu }: { webgpu: boolean }) {
  const executablePath = findBrowser();
  if (!executablePath) throw new Error('No Chromium was found. Install it, or set CHROME_PATH.');
  return chromium.launch({
    executablePath,
    args: [
      ...QUIET,
      `--disable-features=${DISABLED_FEATURES.join()}`,
      ...(webgpu ? SOFTWARE_WEBGPU : ['--disable-gpu']),
    ],
  });
}
