import * as z from 'zod';
import { clothFields } from '../constraints/link-fields.ts';
import { surfaceTopology } from '../constraints/surface.ts';
import { listing, vector } from '../fields.ts';
import { meshFields, requireSoundMesh } from '../mesh/fields.ts';
import { placedVertices } from '../mesh/geometry.ts';
import { motion } from './common.ts';
import { defineBody } from './definition.ts';
import { material, particleRadius } from './material.ts';
import { meshPins, pinFields, requireMeshPins } from './mesh-pins.ts';

const schema = z
  .strictObject({
    type: z.literal('mesh'),
    ...listing,
    ...clothFields(
      { description: 'The links along the edges of the faces.' },
      { description: 'The two diagonal links of each quad.' },
      { description: 'The links across each edge where two faces meet.' },
    ),
    ...pinFields,
    ...meshFields,
    velocity: vector([0, 0, 0], {
      title: 'Velocity',
      unit: 'm/s',
      advanced: true,
      description: 'The initial velocity of every particle.',
    }),
    radius: particleRadius,
    motion,
    ...material,
  })
  .superRefine(requireSoundMesh)
  .superRefine((body, context) => {
    if (context.issues.length > 0) return;
    requireMeshPins(body, context);
    const used = new Uint8Array(body.vertices.length);
    for (const face of body.faces) for (const corner of face) used[corner] = 1;
    if (used.includes(0))
      context.addIssue({
        code: 'custom',
        path: ['vertices', used.indexOf(0)],
        message: 'found a vertex that is in no face; allowed: the corners of faces',
      });
  })
  .meta({
    title: 'Mesh',
    description: 'Cloth of any shape, with a particle at each vertex of a mesh and every link at rest.',
  });

export type Mesh = z.output<typeof schema>;

/** The faces around the first pin. */
function croppedMesh(whole: Mesh, maxSize: number): Mesh {
  const { vertices, faces, uvs, uvFaces = faces } = whole;
  if (vertices.length <= maxSize) return whole;
  const pins = meshPins(whole);
  const centre = vertices[pins[0] ?? 0]!;
  const distances = vertices.map((vertex) =>
    Math.hypot(...vertex.map((value, axis) => value - centre[axis]!)),
  );
  const reaches = faces.map((face) => Math.max(...face.map((corner) => distances[corner]!)));
  const places = new Map<number, number>();
  const kept: number[] = [];
  for (const face of [...faces.keys()].sort((one, other) => reaches[one]! - reaches[other]!)) {
    const added = faces[face]!.filter((corner) => !places.has(corner));
    if (kept.length > 0 && places.size + added.length > maxSize) break;
    for (const corner of added) places.set(corner, places.size);
    kept.push(face);
  }
  return {
    ...whole,
    vertices: Array.from(places.keys(), (vertex) => vertices[vertex]!),
    faces: kept.map((face) => faces[face]!.map((corner) => places.get(corner)!)),
    ...(uvs && { uvFaces: kept.map((face) => uvFaces[face]!) }),
    groups: [],
    pinned: pins.flatMap((pin) => places.get(pin) ?? []),
    pinnedAt: [],
    pinnedGroups: [],
    pinnedRegions: [],
  };
}

export const mesh = defineBody({
  schema,
  size: ({ vertices }) => vertices.length,
  structure: (body) => [placedVertices(body), body.faces, body.uvs, body.uvFaces, meshPins(body)],
  uniforms: ({ velocity }) => ({ velocity }),
  pins: meshPins,
  startOf: (body, index) => placedVertices(body)[index]!,
  topology: (body) =>
    surfaceTopology({ mesh: body, airDrag: body.airDrag }, placedVertices(body), body, meshPins(body)),
  cropped: croppedMesh,
});
