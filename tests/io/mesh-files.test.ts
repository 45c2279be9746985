import { describe, expect, test } from 'vitest';
import { InputError } from '../../src/core/errors.ts';
import { readMeshFile, withMeshRead } from '../../src/io/mesh.ts';
import { packList, unpackList } from '../../src/io/packed-list.ts';
import { LIMITS } from '../../src/scene/limits.ts';
import { placedVertices } from '../../src/scene/mesh/geometry.ts';
import { trianglesOf } from '../../src/scene/mesh/triangles.ts';
import { SEAMED_OBJ, squareGltf } from '../support/meshes.ts';

const opener = (files) => (path) => {
  if (!(path in files)) throw new InputError(`no ${path}`);
  return new Blob([files[path]]);
};
const read = (name, data, others = {}) => readMeshFile(name, new Blob([data]), opener(others));
const TRIANGLE = 'v 0 0 0\nv 1 0 0\nv 0 1 0\n';

describe('OBJ', () => {
  test('welds a seam, and keeps the quads, the texture coordinates on both sides and the groups', async () => {
    const { mesh, warnings } = await read('cape.obj', SEAMED_OBJ);
    expect(mesh.vertices).toEqual([
      [0, 0, 0],
      [1, 0, 0],
      [1, 2, 0],
      [0, 2, 0],
      [2, 0, 0],
      [2, 2, 0],
    ]);
    expect(mesh.faces).toEqual([
      [0, 1, 2, 3],
      [1, 4, 5, 2],
    ]);
    expect(mesh.uvFaces.map((face) => face.map((uv) => mesh.uvs[uv][0]))).toEqual([
      [0, 0.4, 0.4, 0],
      [0.6, 1, 1, 0.6],
    ]);
    expect(mesh.groups).toEqual([
      { name: 'cape', faces: [0, 1] },
      { name: 'left', faces: [0] },
      { name: 'right', faces: [1] },
    ]);
    expect(warnings).toEqual([expect.stringMatching(/^cape.obj: states no unit.* 2 by 0 m, and 2 m high/)]);
  });

  test.each([
    ['CRLF', (text) => text.replaceAll('\n', '\r\n')],
    ['CR', (text) => text.replaceAll('\n', '\r')],
    ['UTF-16', (text) => Buffer.from(`\ufeff${text}`, 'utf16le')],
    [
      'tabs and comments',
      (text) => text.replaceAll(/^[vf].*/gm, (line) => ` ${line.replaceAll(' ', '\t')} # note`),
    ],
    ['a continued line', (text) => text.replace(' 3/3', ' \\\n3/3')],
    ['negative indices', (text) => text.replace('5/5 6/6 7/7 8/8', '-4/-4 -3/-3 -2/-2 -1/-1')],
    [
      'normals and colours',
      (text) => `vn 0 0 1\ns\n${text.replaceAll(/\d\/\d/g, '$&/1').replaceAll(/^v .*/gm, '$& 1 0 0')}`,
    ],
  ])('reads the same with %s', async (_, change) => {
    expect(await read('a.obj', change(SEAMED_OBJ))).toEqual(await read('a.obj', SEAMED_OBJ));
  });

  test('counts negative indices through several objects', async () => {
    const { mesh } = await read('a.obj', `o one\n${TRIANGLE}f -3 -2 -1\no two\nv 1 1 0\ng a b\nf -3 -1 -2\n`);
    expect(mesh.faces).toEqual([
      [0, 1, 2],
      [1, 3, 2],
    ]);
    expect(mesh.groups.map(({ name }) => name)).toEqual(['one', 'two', 'a', 'b']);
  });

  test("takes the unit from Maya's comment, and says what it leaves out", async () => {
    const text = `# This file uses centimeters as units for non-parametric coordinates.\nv 9 9 9\n${TRIANGLE}f 2 3 4 4\nf 4 3 2\nl 1 2\n`;
    const { mesh, warnings } = await read('a.obj', text);
    expect([mesh.unit, mesh.faces]).toEqual(['cm', [[0, 1, 2]]]);
    expect(warnings.join()).toMatch(/lines.*1 of its vertices.*1 of its faces/);
  });

  test.each([
    [`${TRIANGLE}f 1 2 3\nf 1 2 9`, "line 5, face 2: found vertex 9; allowed: one of the file's 3"],
    [`${TRIANGLE}f 1 2 -4`, 'line 4, face 1: found a vertex before the first'],
    [`${TRIANGLE}f 0 1 2`, 'line 4, face 1: found "f 0 1 2"'],
    [`${TRIANGLE}f 1 2`, 'line 4, face 1: found "f 1 2"; allowed: f and 3 or 4 vertices'],
    [`${TRIANGLE}f 1 2 3 1 2`, 'Export larger polygons as triangles'],
    [`${TRIANGLE}f 1/1 2/1 3/1`, 'line 4, face 1: found texture coordinate 1'],
    [`${TRIANGLE}f 1 2 2`, 'line 4, face 1: found two corners at one point'],
    [`${TRIANGLE}v 2 0 0\nf 1 2 3\nf 1 2 4`, 'line 6, face 2: found a face without area'],
    [`${TRIANGLE}v 1e99 0 0\nf 1 3 4`, 'line 5, face 1: found a corner at [1e+99,0,0]'],
    ['v 0,5 0 0', 'line 1: found "v 0,5 0 0"; allowed: v and three numbers with decimal points'],
    ['v nan 0 0', 'line 1: found "v nan 0 0"'],
    ['v 1 2', 'line 1: found "v 1 2"'],
    ['<html>', 'line 1: found "<html>"; allowed: an OBJ statement'],
    [TRIANGLE, 'found no faces'],
  ])('refuses %j', async (text, message) => {
    await expect(read('bad.obj', text)).rejects.toThrow(message);
  });

  test('refuses a file beyond the limit without reading it', async () => {
    await expect(readMeshFile('a.obj', { size: LIMITS.meshFileBytes + 1 }, opener({}))).rejects.toThrow(
      'a.obj: found 201 MB; allowed: at most 200 MB',
    );
  });
});

describe('glTF', () => {
  const SQUARE = {
    vertices: [
      [0, 0, 0],
      [1, 0, 0],
      [1, 1, 0],
      [0, 1, 0],
    ],
    faces: [
      [0, 1, 2],
      [0, 2, 3],
    ],
    groups: ['sail', 'square'].map((name) => ({ name, faces: [0, 1] })),
    unit: 'm',
    up: 'y',
  };

  test('reads GLB, a buffer beside the file and an embedded one alike', async () => {
    const { mesh, warnings } = await read('a.glb', await squareGltf().binary());
    expect(mesh).toMatchObject(SQUARE);
    expect(warnings).toEqual([]);
    expect(mesh.uvFaces[1].map((uv) => mesh.uvs[uv])).toEqual([
      [0, 0],
      [1, 1],
      [0, 1],
    ]);

    const { json, resources } = await squareGltf().json();
    const [bytes] = Object.values(resources);
    json.buffers[0].uri = 'my%20square.bin';
    json.images = [{ uri: 'missing.png' }];
    const files = { 'art/a.gltf': JSON.stringify(json), 'art/my square.bin': bytes };
    expect((await withMeshRead({ file: 'art\\a.gltf' }, opener(files))).entry).toEqual(mesh);
    json.buffers[0].uri = `data:application/octet-stream;base64,${Buffer.from(bytes).toString('base64')}`;
    expect((await read('a.gltf', `\ufeff${JSON.stringify(json)}`)).mesh).toEqual(mesh);
  });

  test("applies the nodes' transforms, and keeps a mirrored face's side", async () => {
    const file = squareGltf(({ node }) => node.setScale([-2, 2, 2]).setTranslation([0, 0, 5]));
    const { mesh } = await read('a.glb', await file.binary());
    expect(mesh.faces[0].map((vertex) => mesh.vertices[vertex])).toEqual([
      [-2, 2, 5],
      [-2, 0, 5],
      [0, 0, 5],
    ]);
  });

  test.each([
    [5, [1, 2, 0, 5, 5]],
    [6, [0, 1, 2, 5]],
  ])('reads the mode %i', async (mode, indices) => {
    const file = squareGltf(({ primitive, accessor }) =>
      primitive.setMode(mode).setIndices(accessor('SCALAR', Uint16Array.from(indices))),
    );
    const { mesh } = await read('a.glb', await file.binary());
    expect(mesh.faces.map((face) => [0, 1, 2].map((at) => face[(face.indexOf(0) + at) % 3]))).toEqual(
      SQUARE.faces,
    );
  });

  test('refuses a wrong index, compression, a cut file and a huge accessor', async () => {
    const stray = squareGltf(({ primitive, accessor }) =>
      primitive.setIndices(accessor('SCALAR', Uint16Array.of(0, 1, 2, 0, 2, 6))),
    );
    await expect(read('a.glb', await stray.binary())).rejects.toThrow(
      'a.glb: mesh "square", primitive 0, face 1: found [0,2,6]',
    );
    await expect(read('a.glb', (await squareGltf().binary()).slice(0, -8))).rejects.toThrow(
      /cut short|damaged/,
    );
    const { json, resources } = await squareGltf().json();
    const changed = (change) => read('a.gltf', JSON.stringify({ ...json, ...change }), resources);
    await expect(changed({ extensionsRequired: ['KHR_draco_mesh_compression'] })).rejects.toThrow(
      'without compression',
    );
    await expect(changed({ accessors: [{ ...json.accessors[0], count: 1e9 }] })).rejects.toThrow(
      'at most 4,000,000',
    );
    await expect(read('a.gltf', JSON.stringify(json))).rejects.toThrow('no my square.bin');
    await expect(read('a.gltf', '{}')).rejects.toThrow('allowed: glTF 2.0');
  });
});

test("an entry's own unit and axis prevail, and place the vertices", async () => {
  const open = opener({ 'a.obj': SEAMED_OBJ });
  const place = { scale: 2, rotationDeg: [0, 0, 90], position: [0, 0, 1] };
  const { entry, warnings } = await withMeshRead({ file: 'a.obj', unit: 'cm', ...place }, open);
  expect(warnings).toEqual([]);
  expect(placedVertices(entry)[2]).toEqual([0, 0.02, 1.04]);
  expect(placedVertices({ ...entry, up: 'z' })[2]).toEqual([-0.04, 0.02, 1]);
  await expect(withMeshRead({ file: 'a.obj', faces: [] }, open)).rejects.toThrow('both a file and faces');
});

test('a concave quad is split along the diagonal within it', () => {
  const vertices = [
    [0, 0, 0],
    [1, 0.8, 0],
    [2, 0, 0],
    [1, 2, 0],
  ];
  expect([...trianglesOf({ vertices, faces: [[0, 1, 2, 3]] })]).toEqual([0, 1, 3, 1, 2, 3]);
});

test('a packed list keeps triangles among quads', () => {
  const faces = [
    [0, 1, 2],
    [1, 2, 3, 4],
    [0, 0, 0],
  ];
  expect(unpackList(packList(faces))).toEqual(faces);
});
