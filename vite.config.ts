import { isAbsolute } from 'node:path';
import { defineConfig, type ViteUserConfig } from 'vitest/config';

/** Bundles for Node, with shaders and scenes inlined and packages left as imports. */
function nodeBuild(outDir: string, input: Record<string, string>): ViteUserConfig {
  return { build: { ssr: true, target: 'node20', outDir, rolldownOptions: { input } } };
}

/** For any runtime: packages are left to the user's bundler, and only the Node entry imports anything of Node. */
const library: ViteUserConfig = {
  build: {
    outDir: 'dist/library',
    target: 'es2023',
    minify: false,
    lib: { entry: { index: 'src/index.ts', node: 'src/library/node.ts' }, formats: ['es'] },
    rolldownOptions: { external: (id) => !id.startsWith('.') && !id.startsWith('\0') && !isAbsolute(id) },
  },
};

const page: ViteUserConfig = {
  base: './',
  build: { outDir: 'dist/app', target: 'es2023', chunkSizeWarningLimit: 800 },
  worker: { format: 'es' },
  test: {
    include: ['tests/**/*.test.ts'],
    globalSetup: 'tests/support/prepare.ts',
    // Dawn does not survive in worker threads.
    pool: 'forks',
    maxWorkers: 2,
    testTimeout: 240_000,
    hookTimeout: 240_000,
    expect: { requireAssertions: true },
  },
};

export default defineConfig(({ mode }) => {
  if (mode === 'node')
    return nodeBuild('dist/node', {
      cli: 'src/cli/main.ts',
      'parquet-worker': 'src/cli/support/parquet-worker.ts',
    });
  if (mode === 'library') return library;
  if (mode === 'bench') return nodeBuild('dist/bench', { main: 'bench/main.ts' });
  return page;
});
