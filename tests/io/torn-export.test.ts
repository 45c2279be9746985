import { OBJLoader } from 'three/addons/loaders/OBJLoader.js';
import { PLYLoader } from 'three/addons/loaders/PLYLoader.js';
import { expect, test } from 'vitest';
import { CpuSimulation } from '../../src/cpu/simulation.ts';
import { exportFiles } from '../../src/io/export.ts';
import { readMeshFile } from '../../src/io/mesh.ts';
import { provenanceOf } from '../../src/io/provenance.ts';
import { stateTable } from '../../src/io/write/state.ts';
import { drawListOf } from '../../src/render/canvas/draw-list.ts';
import { parseScene } from '../../src/scene/parse.ts';
import { SEAMED_OBJ, squareMesh } from '../support/meshes.ts';

async function exported(simulation, name) {
  const { scene, count } = simulation;
  const snapshot = await simulation.read();
  const table = stateTable({ scene, count, blocks: () => [snapshot] });
  const [file] = exportFiles(name, table, await provenanceOf({ backend: 'cpu', adapter: 'f64' }, scene));
  const chunks = [];
  for await (const chunk of file.chunks) chunks.push(chunk);
  return new Blob(chunks);
}

const simulationOf = (bodies) => new CpuSimulation(parseScene({ version: 1, bodies }));

test('a mesh reads back from OBJ with its faces, texture coordinates and groups', async () => {
  const text = `${SEAMED_OBJ}v 3 1 0\ng\nf 6/1 9/2 7/3\n`.replace('o cape\n', '');
  const { mesh } = await readMeshFile('a.obj', new Blob([text]));
  const file = await exported(
    simulationOf([
      { type: 'rope', particles: 2 },
      { type: 'mesh', name: 'cape', ...mesh },
    ]),
    'b.obj',
  );
  const { mesh: again } = await readMeshFile('b.obj', file);
  expect({ ...again, groups: mesh.groups }).toEqual(mesh);
  expect(again.groups).toEqual(expect.arrayContaining(mesh.groups));
  expect(new OBJLoader().parse(await file.text()).children.at(-1).geometry.attributes.uv.count).toBe(3);
});

test('every format, and the canvas, has what is left of torn bodies', async () => {
  const weak = { springConstant: 0 };
  const cloth = { breakingStrain: 1, stretch: weak, shear: weak, bend: weak };
  const simulation = simulationOf([
    { type: 'cloth', columns: 3, rows: 3, ...cloth },
    { type: 'mesh', ...squareMesh(2, 1, 'mixed'), ...cloth },
    { type: 'rope', particles: 4, ...weak, breakingStrain: 1 },
    {
      type: 'points',
      positions: [
        [0, 0, 0],
        [1, 0, 0],
        [2, 0, 0],
      ],
      links: [
        { pairs: [[0, 1]], ...weak },
        { pairs: [[1, 2]], ...weak, breakingStrain: 1 },
      ],
    },
  ]);
  // The cloth's top right corner, the mesh's first vertex, the rope's first particle and the middle point leave.
  for (const id of [2, 9, 18, 23]) simulation.hold(id, [50, 50, 50]);
  await simulation.step(1);

  const lines = (await (await exported(simulation, 'a.obj')).text())
    .replaceAll(/\/\d+/g, '')
    .match(/^[fl] .*/gm);
  expect(lines.join('; ')).toBe(
    'f 1 4 5 2; f 4 7 8 5; f 5 8 9 6; f 2 5 6; f 13 14 17 16; f 11 12 15; f 11 15 14; f 14 15 18; f 14 18 17; l 20 21; l 21 22; l 23 24',
  );
  expect(new PLYLoader().parse(await (await exported(simulation, 'a.ply')).arrayBuffer()).index.count).toBe(
    3 * 13,
  );
  expect(await (await exported(simulation, 'a.vtp')).text()).toContain(
    'NumberOfVerts="6" NumberOfLines="3" NumberOfPolys="9"',
  );
  const drawn = drawListOf(simulation);
  expect([drawn.triangles.length, drawn.lines.length]).toEqual([13, 3]);
});
