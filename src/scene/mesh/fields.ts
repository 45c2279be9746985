// The fields of a mesh of triangles and quads, which a body and a collider share.
import * as z from 'zod';
import { index, isIndex, isNumbers } from '../bodies/common.ts';
import { choice, point, quantity, vector, vectorSchema, type Vector } from '../fields.ts';
import { LIMITS } from '../limits.ts';
import { longList, MAX_REPORTED } from '../long-list.ts';
import { shapeFault } from './faults.ts';

/** The length of each unit, in m. */
export const MESH_UNITS = { m: 1, cm: 0.01, mm: 0.001, in: 0.0254, ft: 0.3048 };
export type MeshUnit = keyof typeof MESH_UNITS;

const faceList = (): z.ZodType<number[][], number[][]> =>
  longList(
    z.array(index).min(3).max(4),
    (face) => Array.isArray(face) && face.length > 2 && face.length < 5 && Array.from(face).every(isIndex),
  );

export const meshFields = {
  file: z.string().min(1).optional().meta({
    title: 'File',
    description:
      'An OBJ, glTF or GLB file, relative to the scene file. Opening the scene replaces this field with the lists below.',
  }),
  vertices: longList(vectorSchema, (value) => isNumbers(value, 3))
    .default(() => [])
    .meta({ title: 'Vertices', description: "Each vertex, in the mesh's own unit and axes." }),
  faces: faceList()
    .default(() => [])
    .meta({
      title: 'Faces',
      description: 'The 3 or 4 vertices around each face, counted from 0.',
    }),
  uvs: longList(z.array(vectorSchema.def.items[0]).length(2), (value) => isNumbers(value, 2))
    .optional()
    .meta({
      title: 'Texture coordinates',
      description: 'Pairs [u, v], from the bottom left. Without `uvFaces` there is one for each vertex.',
    }),
  uvFaces: faceList().optional().meta({
    title: 'Texture faces',
    description:
      'For each face, the index into `uvs` of each corner, so that the two sides of a seam may differ.',
  }),
  groups: z
    .array(
      z.strictObject({
        name: z.string().min(1).max(200).meta({ title: 'Name', description: "The group's name." }),
        faces: longList(index, isIndex).meta({ title: 'Faces', description: 'Its faces, counted from 0.' }),
      }),
    )
    .optional()
    .meta({ title: 'Groups', description: 'Named sets of faces.' }),
  unit: choice(Object.keys(MESH_UNITS) as [MeshUnit], {
    title: 'Unit',
    description: 'The unit of the vertices. If left out, a file may state it.',
  }),
  up: choice(['z', 'y'], {
    title: 'Up axis',
    description: "The mesh's axis that points along the scene's Z. For a file it is `y` if left out.",
  }),
  scale: quantity(
    1,
    { above: 0 },
    { title: 'Scale', slider: [0.1, 10], description: 'Enlarges the mesh about its origin.' },
  ),
  rotationDeg: vector([0, 0, 0], {
    title: 'Rotation',
    unit: '°',
    description: "It is turned about the scene's X axis, then Y, and then Z.",
  }),
  position: point([0, 0, 0], { title: 'Position', description: "Where the mesh's origin lies." }),
};

export type MeshFields = z.output<z.ZodObject<typeof meshFields>>;

/** The faces whose corners or shape are wrong, each with its index. */
function faceFaults(faces: readonly number[][], vertices: readonly Vector[]): [number, string][] {
  const faults: [number, string][] = [];
  for (let at = 0; at < faces.length && faults.length < MAX_REPORTED; at++) {
    const face = faces[at]!;
    const fault =
      Math.max(...face) < vertices.length
        ? shapeFault(face, vertices)
        : `[${face.join()}]; allowed: indices below the mesh's ${vertices.length} vertices`;
    if (fault) faults.push([at, fault]);
  }
  return faults;
}

/** Refuses a mesh whose lists do not fit together. Pass it to the `superRefine` of a schema with `meshFields`. */
export function requireSoundMesh(mesh: MeshFields, context: z.RefinementCtx): void {
  const { file, vertices, faces, uvs, uvFaces, groups = [] } = mesh;
  // The checks of the whole scene build on a sound mesh, so they must not go on after this.
  const refuse = (path: (string | number)[], found: string): void =>
    context.addIssue({ code: 'custom', path, message: `found ${found}`, continue: false });
  if (context.issues.length > 0) return;
  if (file !== undefined)
    return refuse(
      ['file'],
      `${JSON.stringify(file)}, which is read only when a scene's file is opened; allowed here: vertices and faces, as readMesh gives them`,
    );
  if (faces.length === 0) return refuse(['faces'], 'none; allowed: a file, or vertices and faces');
  for (const [key, limit] of [
    ['vertices', LIMITS.meshVertices],
    ['faces', LIMITS.meshFaces],
  ] as const)
    if (mesh[key].length > limit)
      return refuse([key], `a list of ${mesh[key].length}; allowed: at most ${limit}`);
  for (const [at, fault] of faceFaults(faces, vertices)) refuse(['faces', at], fault);

  const uvCount = uvs?.length ?? 0;
  if (uvFaces) {
    const at = faces.findIndex(
      (face, each) => uvFaces[each]?.length !== face.length || Math.max(...uvFaces[each]) >= uvCount,
    );
    if (uvFaces.length !== faces.length)
      refuse(
        ['uvFaces'],
        `a list of ${uvFaces.length}; allowed: one entry for each of the ${faces.length} faces`,
      );
    else if (at >= 0)
      refuse(
        ['uvFaces', at],
        `[${uvFaces[at]!.join()}]; allowed: ${faces[at]!.length} indices below the mesh's ${uvCount} uvs`,
      );
  } else if (uvs && uvCount !== vertices.length)
    refuse(
      ['uvs'],
      `a list of ${uvCount}; allowed: one entry for each of the ${vertices.length} vertices, or uvFaces`,
    );
  for (const [at, group] of groups.entries()) {
    const stray = group.faces.find((face) => face >= faces.length);
    if (stray !== undefined)
      refuse(['groups', at, 'faces'], `${stray}; allowed: indices below the mesh's ${faces.length} faces`);
  }
}
