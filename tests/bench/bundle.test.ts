import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { findSwiftShader } from '../../src/node/swiftshader.ts';

// Where the bundle cannot be made, these tests fail with the script's own line on what it needs.
describe('the bundle', () => {
  const folder = mkdtempSync(join(tmpdir(), 'halftwist unpacked '));
  const [root, bin] = [join(folder, 'halftwist-linux-x64'), join(folder, 'bin')];
  let archive = '';
  afterAll(() => rmSync(folder, { recursive: true }));
  beforeAll(() => {
    const env = { ...process.env, NODE_ENV: 'production' };
    archive = execFileSync(process.execPath, ['bench/bundle/bundle.mjs'], { encoding: 'utf8', env }).trim();
    execFileSync('tar', ['-xf', archive, '-C', folder]);
    // The only program on the PATH, and it says that the system has no libraries.
    mkdirSync(bin);
    writeFileSync(join(bin, 'ldconfig'), '#!/bin/sh\n', { mode: 0o755 });
  }, 600_000);

  const run = (line: string, env = {}) =>
    spawnSync(join(root, 'halftwist'), line.split(' '), {
      cwd: folder,
      encoding: 'utf8',
      env: { PATH: bin, ...env },
    });

  test('is under 45 MiB, and has its licences', () => {
    expect(statSync(archive).size).toBeLessThan(45 * 2 ** 20);
    const licence = (name: string) => readFileSync(join(root, 'licences', name), 'utf8');
    expect(readFileSync(join(root, 'LICENSE'), 'utf8')).toBe(readFileSync('LICENSE', 'utf8'));
    expect(licence('node.txt')).toContain('Node.js');
    expect(licence('libvulkan1.txt')).toContain('Apache');
    expect(licence('packages.md')).toMatch(/## three [^]*## zod /);
  });

  test('validates through its own Vulkan loader', () => {
    const { status, stdout, stderr } = run('validate tethers --json', { LD_DEBUG: 'libs' });
    expect(status).toBe(0);
    expect(JSON.parse(stdout).passed).toBe(true);
    expect(stderr).toContain(`calling init: ${root}/lib/system/libvulkan.so.1/libvulkan.so.1`);
  });

  test('runs the benchmark, and says what it leaves out', () => {
    const { status, stdout } = run('bench --json --count 16384 --only memory,page');
    expect(status).toBe(0);
    const [memory, page] = JSON.parse(stdout).rows;
    expect(memory.figures[0]).toMatchObject({ label: 'a free particle', median: 48 });
    expect(page.notes).toEqual([expect.stringContaining('not measured')]);
  });

  test('finds a driver that came without a manifest', () => {
    // SwiftShader stands in for it.
    const manifest = findSwiftShader()!;
    const library = resolve(dirname(manifest), JSON.parse(readFileSync(manifest, 'utf8')).ICD.library_path);
    symlinkSync(library, join(bin, 'libEGL_nvidia.so.0'));
    const { status, stderr } = run('run drop --steps 1 --backend gpu', {
      LD_LIBRARY_PATH: bin,
      LD_DEBUG: 'libs',
    });
    expect(status).toBe(0);
    expect(stderr).toContain(`calling init: ${bin}/libEGL_nvidia.so.0`);
  });

  test.each(['validate', 'bench'])('%s says when there is no adapter', (command) => {
    const { status, stderr } = run(command, { VK_DRIVER_FILES: join(folder, 'none.json') });
    expect(status).toBe(3);
    expect(stderr).toContain("No WebGPU adapter was found. Install your GPU's driver");
  });
});
