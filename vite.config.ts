import { defineConfig, type Plugin, type TestUserConfig, type ViteUserConfig } from 'vitest/config';
import { BaseSequencer, type TestSpecification } from 'vitest/node';
import {
  withoutDefaultParquetWorker,
  withoutFieldTexts,
  withoutGltfNodeImports,
  withoutShaderComments,
  withoutUnusedMembers,
  withoutZodExtras,
} from './src/build/trim.ts';

/** A build that bundles packages lists their licences beside its output. */
const license = { fileName: 'third-party-licences.md' };

/** jsep is configured globally, so sharing it would change the formulas of a program that uses it too. */
const PRIVATE_COPIES = ['jsep'];

/** The debug comments name each module's path, which depends on where the packages are installed. */
const experimental = { attachDebugInfo: 'none' as const };

/** Bundles for Node, with shaders and scenes inlined and packages other than Zod and three.js left as imports. */
function nodeBuild(outDir: string, input: Record<string, string>): ViteUserConfig {
  const rolldownOptions = { input, experimental };
  return {
    // Zod is about a hundred modules, and importing them one by one takes a third of a short command's time.
    // three.js is bundled so that users need not install all of it for the benchmark.
    ssr: { noExternal: ['zod', 'three', ...PRIVATE_COPIES] },
    build: { ssr: true, target: 'node20', outDir, license, rolldownOptions },
  };
}

const trimming = (): Plugin[] => [
  withoutShaderComments,
  withoutFieldTexts,
  ...withoutUnusedMembers(),
  withoutZodExtras,
  withoutDefaultParquetWorker,
  withoutGltfNodeImports,
];

/**
 * For any runtime. Its packages are bundled, so that its size does not depend on the user's bundler and browsers need
 * install none of them. Only the Node entry imports Dawn or anything of Node.
 */
const library: ViteUserConfig = {
  base: './',
  worker: { format: 'es', rolldownOptions: { experimental } },
  build: {
    outDir: 'dist/library',
    target: 'es2023',
    minify: false,
    license,
    lib: {
      entry: {
        index: 'src/index.ts',
        element: 'src/element/index.ts',
        node: 'src/library/node.ts',
        'parquet-worker': 'src/node/parquet-worker.ts',
      },
      formats: ['es'],
    },
    rolldownOptions: { experimental, external: [/^node:/, 'webgpu'] },
  },
};

/** The element again, minified for a script tag. */
const element: ViteUserConfig = {
  base: './',
  build: {
    outDir: 'dist/element',
    target: 'es2023',
    license,
    rolldownOptions: { input: 'src/element/index.ts', output: { entryFileNames: 'halftwist-scene.js' } },
  },
};

const page: ViteUserConfig = {
  base: './',
  plugins: [withoutShaderComments, withoutGltfNodeImports],
  build: {
    outDir: 'dist/app',
    target: 'es2023',
    license,
    chunkSizeWarningLimit: 900,
    // The page needs the picture's shaders at once, which other programs load on demand.
    rolldownOptions: { checks: { ineffectiveDynamicImport: false } },
  },
  // By default Vite scans every HTML file, including those of the tests. It does not follow `new Worker`, and reloads
  // the page when it meets a package that the scan missed.
  optimizeDeps: { entries: ['index.html', 'src/**/*worker.ts', '!src/{cli,node}/**'] },
  worker: { format: 'es', plugins: () => [withoutShaderComments] },
};

/** The tests that run the built page, command or package. All the others import the source. */
const END_TO_END = ['tests/{browser,cli,package,setup}/**/*.test.ts', 'tests/bench/bundle.test.ts'];
const ALL = 'tests/**/*.test.ts';
const SLOW = 'tests/**/*.slow.test.ts';

/** Runs the slow files of each project first, so that neither worker is left with one at the end. */
class SlowFilesFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const isSlow = ({ moduleId }: TestSpecification): number => Number(moduleId.endsWith('.slow.test.ts'));
    return (await super.sort(files)).toSorted(
      (one, other) => one.project.name.localeCompare(other.project.name) || isSlow(other) - isSlow(one),
    );
  }
}

const runner: TestUserConfig = {
  // Dawn does not survive in worker threads.
  pool: 'forks',
  // A worker keeps its device and compiled kernels from one file to the next.
  isolate: false,
  // Both cores are busy, so the collector runs seldom and keeps to its worker's thread.
  execArgv: ['--expose-gc', '--min-semi-space-size=64', '--max-semi-space-size=64', '--single-threaded-gc'],
  setupFiles: 'tests/support/setup.ts',
  testTimeout: 240_000,
  hookTimeout: 240_000,
  expect: { requireAssertions: true },
};

const scheduling: TestUserConfig = { maxWorkers: 2, sequence: { sequencer: SlowFilesFirst } };

const allTests: TestUserConfig = {
  ...scheduling,
  projects: [
    {
      test: { ...runner, name: 'end-to-end', include: END_TO_END, globalSetup: 'tests/support/prepare.ts' },
    },
    { test: { ...runner, name: 'source', include: [ALL], exclude: END_TO_END } },
  ],
};

const quickTests: TestUserConfig = {
  ...scheduling,
  ...runner,
  include: [ALL],
  exclude: [...END_TO_END, SLOW],
};

export default defineConfig(({ mode }) => {
  if (mode === 'node')
    return nodeBuild('dist/node', {
      cli: 'src/cli/main.ts',
      'parquet-worker': 'src/node/parquet-worker.ts',
    });
  if (mode === 'library') return { ...library, plugins: trimming() };
  if (mode === 'element') return { ...element, plugins: trimming() };
  if (mode === 'bench') return nodeBuild('dist/bench', { main: 'bench/main.ts' });
  return { ...page, test: mode === 'quick' ? quickTests : allTests };
});
