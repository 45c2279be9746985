// Packs the command, the benchmark, this Node and Dawn into one archive in dist/, and prints its path.
// Node runs this file directly, so it is JavaScript, with its types in JSDoc.
import { execFileSync, spawnSync } from 'node:child_process';
import {
  chmodSync,
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { build } from 'vite';

const NAME = 'halftwist-linux-x64';
const MAX_BYTES = 45 * 2 ** 20;
/**
 * The first whose archive is small enough is used. gzip leads, since every server has it. xz's quickest level takes a
 * sixth of the time of its usual one.
 * @type {[extension: string, command: string][]}
 */
const COMPRESSORS = [
  ['gz', 'gzip'],
  ['xz', 'xz -0 -T0'],
  ['xz', 'xz -T0'],
];
/** The libraries that every Linux system has, which are not packed. */
const BASE_LIBRARY = /^(libc|libm|libdl|librt|libpthread|libgcc_s|libstdc\+\+)\.so/;
const VULKAN_LOADER = 'libvulkan.so.1';
/** NVIDIA's Vulkan driver loads these even without a display. The values are their Debian packages. */
const DRIVER_DEPENDENCIES = { 'libEGL.so.1': 'libegl1', 'libXext.so.6': 'libxext6' };
/** The files that are read from packages at run time, and so cannot be inlined by Vite. */
const PACKAGE_FILES = {
  webgpu: ['index.js', 'dist/linux-x64/dawn.node', 'LICENSE.md'],
  '@resvg/resvg-wasm': ['index_bg.wasm'],
  '@fontsource/inter': ['files/inter-latin-400-normal.woff2', 'LICENSE'],
};
/** Fallback driver manifests, for a container that has NVIDIA's libraries without them. */
const MANIFESTS = {
  'nvidia-vulkan.json': { library_path: 'libEGL_nvidia.so.0', api_version: '1.3.0' },
  'nvidia-egl.json': { library_path: 'libEGL_nvidia.so.0' },
};
const README = `Halftwist for a Linux x64 server with a Vulkan driver and no Node, browser or network.

  ./halftwist validate     check the GPU against the f64 CPU reference
  ./halftwist bench        the benchmark; --json, and --help for more
  ./halftwist --help       the other commands; serve is not included

VK_DRIVER_FILES=/path/to/manifest.json chooses a driver. Exit status 3 means that there is no adapter.
Halftwist is under the MIT licence: see LICENSE.
The licences of everything else are in licences/ and beside each package in lib/node_modules/.
`;

const staging = mkdtempSync(join(tmpdir(), 'halftwist-bundle-'));
const root = join(staging, NAME);

/** @type {(from: string, ...to: string[]) => void} */
const pack = (from, ...to) => cpSync(realpathSync(from), join(root, ...to));

/** @type {(command: string, ...parameters: string[]) => string} */
const stdoutOf = (command, ...parameters) =>
  spawnSync(command, parameters, { encoding: 'utf8' }).stdout ?? '';

/**
 * The name and path of each shared library that a binary needs beyond the base system.
 * @type {(path: string) => [name: string, path: string][]}
 */
function dependenciesOf(path) {
  return stdoutOf('ldd', path)
    .split('\n')
    .flatMap((line) => {
      const [, name, found] = /(\S+) => (\/\S+)/.exec(line) ?? [];
      return name && found && !BASE_LIBRARY.test(name) ? [[name, found]] : [];
    });
}

function packNode() {
  const prefix = dirname(dirname(realpathSync(process.execPath)));
  const licence = ['LICENSE', 'share/doc/nodejs/LICENSE', 'share/doc/node/LICENSE']
    .map((path) => join(prefix, path))
    .find((path) => existsSync(path));
  const needs = dependenciesOf(process.execPath).map(([name]) => name);
  if (needs.length > 0 || !licence) {
    const fault = licence ? `a Node that needs ${needs.join(', ')}` : 'a Node without its LICENSE';
    throw new Error(`${process.execPath}: found ${fault}; allowed: a build from nodejs.org`);
  }
  pack(process.execPath, 'lib/node');
  pack(licence, 'licences/node.txt');
}

/** Each library goes in a folder of its own, so that the launcher can add just those that a server lacks. */
function packLibraries() {
  const installed = [...stdoutOf('/sbin/ldconfig', '-p').matchAll(/(\S+) \(.*x86-64.*\) => (\S+)/g)];
  /** @type {(wanted: string) => string | undefined} */
  const pathOf = (wanted) => installed.find(([, name]) => name === wanted)?.[2];
  if (!pathOf(VULKAN_LOADER))
    throw new Error(`${VULKAN_LOADER} is missing. Run: sudo apt-get install libvulkan1`);
  for (const [name, debian] of Object.entries(DRIVER_DEPENDENCIES))
    if (!pathOf(name))
      console.error(
        `warning: ${name} is not packed, and NVIDIA's driver needs it where the server has none. Install ${debian} to pack it.`,
      );

  /** @type {Map<string, string>} */
  const libraries = new Map();
  for (const name of [VULKAN_LOADER, ...Object.keys(DRIVER_DEPENDENCIES)]) {
    const path = pathOf(name);
    if (!path) continue;
    libraries.set(name, path);
    for (const dependency of dependenciesOf(path)) libraries.set(...dependency);
  }
  for (const [name, path] of libraries) {
    const [owner] = stdoutOf('dpkg-query', '-S', `*/x86_64-linux-gnu/${basename(realpathSync(path))}`).split(
      ':',
    );
    const licence = `/usr/share/doc/${owner}/copyright`;
    if (!existsSync(licence))
      throw new Error(`${path}: found no licence; allowed: a library from a Debian or Ubuntu package`);
    pack(path, 'lib/system', name, name);
    pack(licence, `licences/${owner}.txt`);
    for (const [cited] of readFileSync(licence, 'utf8').matchAll(/\/usr\/share\/common-licenses\/[\w.-]*\w/g))
      if (existsSync(cited)) pack(cited, `licences/${basename(cited)}.txt`);
  }
  for (const [name, ICD] of Object.entries(MANIFESTS))
    writeFileSync(join(root, 'lib', name), JSON.stringify({ file_format_version: '1.0.0', ICD }));
}

async function packPrograms() {
  await build({
    configFile: false,
    logLevel: 'warn',
    // Only the `page` workload imports Vite and Playwright, and the bundle cannot run that workload.
    ssr: { noExternal: true, external: ['webgpu', 'vite', 'playwright-core'] },
    build: {
      ssr: true,
      target: 'node20',
      outDir: join(root, 'lib/programs'),
      emptyOutDir: false,
      license: { fileName: 'licences.md' },
      rolldownOptions: { input: { cli: 'src/cli/main.ts', bench: 'bench/main.ts' } },
    },
  });
  pack(join(root, 'lib/programs/licences.md'), 'licences/packages.md');
  rmSync(join(root, 'lib/programs/licences.md'));
  writeFileSync(join(root, 'lib/package.json'), '{ "type": "module" }\n');
  for (const [name, files] of Object.entries(PACKAGE_FILES))
    for (const file of ['package.json', ...files])
      pack(join('node_modules', name, file), 'lib/node_modules', name, file);
  pack('LICENSE', 'LICENSE');
  pack('bench/bundle/launcher.sh', 'halftwist');
  chmodSync(join(root, 'halftwist'), 0o755);
  writeFileSync(join(root, 'README.txt'), README);
}

/** @returns {string} the archive's path */
function compress() {
  mkdirSync('dist', { recursive: true });
  for (const [extension] of COMPRESSORS) rmSync(`dist/${NAME}.tar.${extension}`, { force: true });
  let bytes;
  for (const [extension, compressor] of COMPRESSORS) {
    const archive = `${NAME}.tar.${extension}`;
    execFileSync('tar', ['-I', compressor, '--owner=0', '--group=0', '-cf', archive, NAME], { cwd: staging });
    bytes = statSync(join(staging, archive)).size;
    if (bytes >= MAX_BYTES) continue;
    cpSync(join(staging, archive), join('dist', archive));
    console.error(`Packed ${(bytes / 2 ** 20).toFixed(1)} MiB.`);
    return join('dist', archive);
  }
  throw new Error(`The archive: found ${bytes} bytes; allowed: under ${MAX_BYTES}`);
}

try {
  const system = `${process.platform}-${process.arch}`;
  if (system !== 'linux-x64')
    throw new Error(`The bundle packs this system's Node: found ${system}; allowed: linux-x64`);
  packNode();
  packLibraries();
  await packPrograms();
  console.log(compress());
} catch (error) {
  console.error(`error: ${/** @type {Error} */ (error).message}`);
  process.exitCode = 1;
} finally {
  rmSync(staging, { recursive: true });
}
