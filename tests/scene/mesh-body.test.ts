import { expect, test } from 'vitest';
import { sceneOfMesh } from '../../src/app/files/mesh-scene.ts';
import { cpuBackend } from '../../src/cpu/backend.ts';
import { openCheckpoint } from '../../src/io/checkpoint.ts';
import { readSceneWithFiles } from '../../src/io/scene-file.ts';
import { joinScene, packLists, splitScene } from '../../src/io/stored-scene.ts';
import { readMesh } from '../../src/library/meshes.ts';
import { pinsOf, topologyOf } from '../../src/scene/bodies/index.ts';
import { forestGraphOf } from '../../src/scene/constraints/direct/forest-graph.ts';
import { downsized } from '../../src/scene/downsize.ts';
import { parseScene } from '../../src/scene/parse.ts';
import { sceneWarnings } from '../../src/scene/warnings/index.ts';
import { checkpointOf } from '../support/checkpoints.ts';
import { SEAMED_OBJ, squareMesh } from '../support/meshes.ts';

const sceneWith = (body, more = {}) =>
  parseScene({ version: 1, bodies: [{ type: 'mesh', ...body }], ...more });
const bodyWith = (body) => sceneWith(body).bodies[0];
const sorted = (numbers) => [...numbers].sort((one, other) => one - other);

/** The distinct links of a body, as text, by the spring constant of their group. */
function linksOf(body) {
  const topology = topologyOf(body);
  const { ends, groups } = topology.constraintGraph(topology.islandSize);
  return new Set(
    Array.from(
      groups,
      (group, link) =>
        `${topology.groups[group].springConstant} ${sorted(ends.subarray(2 * link, 2 * link + 2)).join()}`,
    ),
  );
}

test('a grid of quads has the links of a cloth, and the direct solver finds its rows and columns', () => {
  const mesh = bodyWith(squareMesh(5));
  const [cloth] = parseScene({ version: 1, bodies: [{ type: 'cloth', columns: 6, rows: 6 }] }).bodies;
  expect(linksOf(mesh)).toEqual(linksOf(cloth));
  const { sweep } = forestGraphOf(topologyOf(mesh), 36);
  expect(sweep.map(({ treeEnds }) => treeEnds)).toEqual(Array(3).fill([6, 12, 18, 24, 30, 36]));
});

test('two triangles have a bend link across their common edge, however they are wound', () => {
  const { vertices } = squareMesh(1);
  for (const second of [
    [0, 3, 2],
    [2, 3, 0],
  ]) {
    const { pairs } = topologyOf(bodyWith({ vertices, faces: [[0, 1, 3], second] })).listed;
    expect([pairs[0].length, pairs[1], pairs[2].map(sorted)]).toEqual([5, [], [[1, 2]]]);
  }
});

test('pins by side, group and region stay on their vertices when the mesh is placed', () => {
  const mesh = { ...squareMesh(2, 200), unit: 'cm', up: 'y', groups: [{ name: 'corner', faces: [0] }] };
  const placed = { scale: 3, rotationDeg: [90, 20, 0], position: [5, 5, 5] };
  const pins = (choice) => sorted(pinsOf(bodyWith({ ...mesh, ...placed, ...choice })));
  expect(pins({ pinnedAt: ['top'] })).toEqual([6, 7, 8]);
  expect(pins({ pinnedAt: ['left'], pinned: [5] })).toEqual([0, 3, 5, 6]);
  expect(pins({ pinnedGroups: ['corner'] })).toEqual([0, 1, 3, 4]);
  expect(pins({ pinnedRegions: [{ min: [1, 0, 1], max: [2, 0, 1] }] })).toEqual([4, 5]);
});

test.each([
  [
    {
      faces: [
        [0, 1, 3],
        [0, 3, 7],
      ],
    },
    "bodies.0.faces.1: found [0,3,7]; allowed: indices below the mesh's 4 vertices",
  ],
  [
    {
      faces: [
        [0, 1, 3, 2],
        [0, 0, 1],
      ],
    },
    'bodies.0.faces.1: found two corners at one point',
  ],
  [{ faces: [[0, 1, 2, 3]] }, 'bodies.0.faces.0: found a face without area'],
  [{ faces: [[0, 1]] }, 'bodies.0.faces.0: found [0,1]; allowed: a list of at least 3 and at most 4'],
  [{ faces: [[0, 1, 3]] }, 'bodies.0.vertices.2: found a vertex that is in no face'],
  [{ faces: [] }, 'bodies.0.faces: found none; allowed: a file, or vertices and faces'],
  [{ uvs: [[0, 0]] }, 'bodies.0.uvs: found a list of 1'],
  [{ uvs: [[0, 0]], uvFaces: [[0, 0, 0]] }, 'bodies.0.uvFaces.0: found [0,0,0]; allowed: 4 indices'],
  [{ groups: [{ name: 'a', faces: [1] }] }, 'bodies.0.groups.0.faces: found 1'],
  [{ groups: [{ name: 'collar', faces: [0] }], pinnedGroups: ['colar'] }, 'Did you mean "collar"?'],
  [{ pinnedRegions: [{ min: [2, 2, 2], max: [3, 3, 3] }] }, 'reaches from [0,0,0] to [1,1,0]'],
  [{ pinned: [4] }, 'bodies.0.pinned.0: found 4'],
  [{ file: 'a.obj' }, 'bodies.0.file: found "a.obj", which is read only when'],
])('refuses %j', (change, message) => {
  expect(() => sceneWith({ ...squareMesh(1), ...change })).toThrow(message);
});

test('a scene that names a file is whole in a checkpoint, and equals one made with readMesh', async () => {
  const body = { type: 'mesh', unit: 'mm', pinnedGroups: ['left'] };
  const text = JSON.stringify({ version: 1, bodies: [{ ...body, file: 'cape.obj' }] });
  const { scene } = await readSceneWithFiles(Buffer.from(text), () => new Blob([SEAMED_OBJ]));
  const saved = await openCheckpoint(await checkpointOf(await cpuBackend.create(scene), cpuBackend));
  expect(saved.scene).toEqual(scene);
  const kinds = [];
  const mesh = await readMesh(new Blob([SEAMED_OBJ]), 'obj', { onWarning: ({ kind }) => kinds.push(kind) });
  expect([sceneWith({ ...mesh, ...body }), kinds]).toEqual([scene, ['mesh']]);
  await expect(readSceneWithFiles(Buffer.from(text), () => new Blob(['f 1 2 3']))).rejects.toThrow(
    'bodies.0.file: cape.obj: line 1, face 1: found vertex 1',
  );
});

test("a large mesh of triangles and quads comes back from the browser's store, and can be cropped", () => {
  const scene = sceneWith({ ...squareMesh(40, 1, 'mixed'), pinnedAt: ['back'] });
  const { rest, lists } = splitScene(scene);
  expect(joinScene(rest, packLists(lists))).toEqual(scene);
  const [part] = parseScene(downsized(scene, 100)).bodies;
  expect(part.vertices.length).toBeGreaterThan(96);
  expect(part.vertices.length).toBeLessThanOrEqual(100);
  expect(new Set(part.pinned.map((pin) => part.vertices[pin][1]))).toEqual(new Set([1]));
});

test.each([0.01, 1, 300])('an opened mesh of %s m gets a scene without warnings', (side) => {
  for (const [cells, kind, up] of [
    [1, 'quads', 'y'],
    [12, 'triangles', 'y'],
    [60, 'quads', 'z'],
  ])
    expect(sceneWarnings(sceneOfMesh('a', { ...squareMesh(cells, side, kind), unit: 'm', up }))).toEqual([]);
});

test.each(['iterative', 'direct'])(
  'with the %s solver, a spinning mesh keeps its momentum as it tears',
  async (linkSolver) => {
    const body = {
      ...squareMesh(4, 1, 'mixed'),
      breakingStrain: 0.02,
      stretch: { springConstant: 300, damping: 0.1 },
    };
    const simulation = await cpuBackend.create(sceneWith(body, { linkSolver }));
    for (const [id, [x, y]] of body.vertices.entries()) {
      simulation.hold(id, [x, y, 0]);
      simulation.release(id, [1 - 8 * (y - 0.5), 8 * (x - 0.5), (x - 0.5) * (y - 0.5)]);
    }
    await simulation.step(100);
    const { velocity, brokenLinks } = await simulation.read();
    expect(brokenLinks.some(Boolean)).toBe(true);
    for (const axis of [0, 1, 2])
      expect(velocity.reduce((sum, part, at) => (at % 3 === axis ? sum + part : sum), 0)).toBeCloseTo(
        axis ? 0 : 25,
        9,
      );
  },
);
