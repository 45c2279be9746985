import { existsSync, realpathSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';

const BROWSER_COMMANDS = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable'];
const MAC_CHROME = '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome';
const WINDOWS_CHROME = 'C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe';

/** Where distributions put the real binary when the command on PATH is a wrapper script. */
const BROWSER_FOLDERS = ['/usr/lib/chromium', '/usr/lib64/chromium-browser', '/opt/google/chrome'];

/** Chromium or Chrome: the one that CHROME_PATH names, or else the first that is installed. */
export function findBrowser(): string | undefined {
  const folders = (process.env.PATH ?? '').split(delimiter);
  const onPath = BROWSER_COMMANDS.flatMap((command) => folders.map((folder) => join(folder, command)));
  return [process.env.CHROME_PATH, ...onPath, MAC_CHROME, WINDOWS_CHROME].find(
    (path) => path && existsSync(path),
  );
}

/** The Vulkan manifest of the software adapter that ships with Chromium. */
export function findSwiftShader(): string | undefined {
  const browser = findBrowser();
  const folders = browser ? [dirname(realpathSync(browser)), ...BROWSER_FOLDERS] : BROWSER_FOLDERS;
  return folders.map((folder) => join(folder, 'vk_swiftshader_icd.json')).find((path) => existsSync(path));
}
