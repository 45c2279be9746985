import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { halftwist } from '../support/command.ts';
import { SEAMED_OBJ } from '../support/meshes.ts';

const folder = mkdtempSync(join(tmpdir(), 'halftwist-'));
afterAll(() => rmSync(folder, { recursive: true }));
const run = (line: string) => halftwist(`run ${line} --backend cpu`, { cwd: folder });

test('a mesh is read from beside its scene, is never overwritten, and is not needed to resume', () => {
  const bodies = [{ type: 'mesh', file: 'cape.obj', pinnedAt: ['top'] }];
  mkdirSync(join(folder, 'art'));
  writeFileSync(join(folder, 'art/cape.obj'), SEAMED_OBJ);
  writeFileSync(
    join(folder, 'art/scene.json'),
    JSON.stringify({ version: 1, forces: { gravity: {} }, bodies }),
  );
  expect(run('art/cape.obj').stderr).toContain('found a mesh; allowed: a scene');
  expect(run('art/scene.json --steps 1 --out art/cape.obj').stderr).toContain(
    'which is also the file of --out',
  );
  expect(run('art/scene.json --steps 5 --checkpoint a.checkpoint').stderr).toContain('states no unit');

  rmSync(join(folder, 'art/cape.obj'));
  expect(run('art/scene.json').stderr).toMatch(/bodies.0.file: Cannot read .*cape.obj/);
  expect(run('--resume a.checkpoint --steps 9 --out b.obj').status).toBe(0);
  expect(readFileSync(join(folder, 'b.obj'), 'utf8')).toContain('f 2/5 5/6 6/7 3/8');
});
