import { Document, WebIO } from '@gltf-transform/core';

/** A square of `cells` × `cells` faces in the XY plane, as a scene lists it. Every other cell is split if it is `mixed`. */
export function squareMesh(cells, side = 1, kind = 'quads') {
  const vertices = Array.from({ length: (cells + 1) ** 2 }, (_, at) => [
    (side * (at % (cells + 1))) / cells,
    (side * Math.floor(at / (cells + 1))) / cells,
    0,
  ]);
  const faces = Array.from({ length: cells ** 2 }, (_, cell) => {
    const a = cell + Math.floor(cell / cells);
    const [b, c, d] = [a + 1, a + cells + 2, a + cells + 1];
    const isQuad = kind === 'quads' || (kind === 'mixed' && cell % 2 === 0);
    return isQuad
      ? [[a, b, c, d]]
      : [
          [a, b, c],
          [a, c, d],
        ];
  }).flat();
  return { vertices, faces };
}

/** Two quads that share no vertex and meet at a seam, where their texture coordinates differ. */
export const SEAMED_OBJ = `# two panels
o cape
v 0 0 0
v 1 0 0
v 1 2 0
v 0 2 0
v 1 0 0
v 2 0 0
v 2 2 0
v 1.0000001 2 0
vt 0 0
vt 0.4 0
vt 0.4 1
vt 0 1
vt 0.6 0
vt 1 0
vt 1 1
vt 0.6 1
g left
f 1/1 2/2 3/3 4/4
g right
f 5/5 6/6 7/7 8/8
`;

/** A unit square of two triangles with a vertex for each corner, under a node that `edit` may change. */
export function squareGltf(edit = (_parts) => {}) {
  const document = new Document();
  const buffer = document.createBuffer();
  const accessor = (type, array) => document.createAccessor().setType(type).setArray(array).setBuffer(buffer);
  const corners = [
    [0, 0],
    [1, 0],
    [1, 1],
    [0, 0],
    [1, 1],
    [0, 1],
  ];
  const primitive = document
    .createPrimitive()
    .setAttribute('POSITION', accessor('VEC3', Float32Array.from(corners.flatMap(([x, y]) => [x, y, 0]))))
    .setAttribute('TEXCOORD_0', accessor('VEC2', Float32Array.from(corners.flatMap(([x, y]) => [x, 1 - y]))));
  const node = document.createNode('sail').setMesh(document.createMesh('square').addPrimitive(primitive));
  document.createScene().addChild(node);
  edit({ document, node, primitive, accessor });
  return {
    binary: () => new WebIO().writeBinary(document),
    json: () => new WebIO().writeJSON(document, { basename: 'my square' }),
  };
}
