import { OBJLoader } from 'three/addons/loaders/OBJLoader.js';
import { expect, test } from 'vitest';
import { CpuSimulation } from '../../src/cpu/simulation.ts';
import { exportFiles } from '../../src/io/export.ts';
import { provenanceOf } from '../../src/io/provenance.ts';
import { stateTable } from '../../src/io/write/state.ts';
import { parseScene } from '../../src/scene/parse.ts';

async function objOf(document, steps = 0) {
  const scene = parseScene({ version: 1, ...document });
  const simulation = new CpuSimulation(scene);
  await simulation.step(steps);
  const snapshot = await simulation.read();
  const table = stateTable({ scene, count: simulation.count, blocks: () => [snapshot] });
  const [file] = exportFiles('a.obj', table, await provenanceOf({ backend: 'cpu', adapter: 'f64' }, scene));
  let text = '';
  for await (const chunk of file.chunks) text += chunk;
  return text;
}

test('three.js reads each body as an object with Y up, and a cloth with its texture coordinates', async () => {
  const cloth = { type: 'cloth', columns: 3, rows: 2, across: [2, 0, 0], down: [0, 0, -1] };
  const bodies = [
    { type: 'rope', name: 'long rope', particles: 3, to: [0, 2, 4] },
    { ...cloth, name: 'flag' },
    { ...cloth, name: 'two\nf 1 2 3', corner: [10, 0, 5] },
  ];
  const [rope, ...cloths] = new OBJLoader().parse(await objOf({ bodies })).children;
  expect([rope, ...cloths].map(({ name }) => name)).toEqual(['long_rope', 'flag', 'body_2']);
  expect([...rope.geometry.attributes.position.array].slice(-3)).toEqual([0, 4, -2]);
  for (const [index, { geometry }] of cloths.entries()) {
    const { position, uv } = geometry.attributes;
    expect(position.count).toBe(12);
    for (let vertex = 0; vertex < position.count; vertex++)
      expect([2 * uv.getX(vertex) + 10 * index, uv.getY(vertex) - 1 + 5 * index]).toEqual([
        position.getX(vertex),
        position.getY(vertex),
      ]);
  }
});

test('an invalid particle keeps its index but is in no cell', async () => {
  const rope = { type: 'rope', particles: 3, to: [2, 0, 0] };
  const text = await objOf({ bodies: [{ ...rope, velocity: [1e30, 0, 0] }, rope] }, 2);
  expect(text.match(/^[^#].*/gm).join('; ')).toBe(
    'o body_0; v 0 0 0; v 0 0 0; v 0 0 0; o body_1; v 0 0 0; v 1 0 0; v 2 0 0; l 4 5; l 5 6',
  );
});

test('the comments hold the provenance, and none ends in a backslash', async () => {
  const description = `${'é'.repeat(300)}${'\\'.repeat(300)}`;
  const comments = (await objOf({ description, bodies: [] })).match(/(?<=^# halftwist ).*/gm);
  expect(comments.filter((line) => line.endsWith('\\'))).toEqual([]);
  expect(JSON.parse(comments.join('')).scene.description).toBe(description);
});
