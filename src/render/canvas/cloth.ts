// Lists a cloth's or a mesh's triangles for the 2D canvas, lit as in shaders/draw/solids/cloth.wgsl but with one colour each.
import { vec3d } from 'wgpu-matrix';
import { cached } from '../../core/cache.ts';
import type { Island } from '../../cpu/constraints/island.ts';
import type { Topology } from '../../scene/constraints/topology.ts';
import type { Vector } from '../../scene/fields.ts';
import { splitFace } from '../../scene/mesh/triangles.ts';
import { INVALID } from '../../simulation/fates.ts';

export interface ClothTriangle {
  corners: [number, number, number];
  /** The ends of those of its sides that are stretch links, and their rest lengths in m. */
  edges: [a: number, b: number, restLength: number][];
}

function facesOf({ sheet, surface }: Topology): number[][] {
  if (surface) return surface.mesh.faces;
  const { columns, rows } = sheet!;
  return Array.from({ length: (columns - 1) * (rows - 1) }, (_, face) => {
    const first = face + Math.floor(face / (columns - 1));
    return [first, first + columns, first + columns + 1, first + 1];
  });
}

function trianglesOf(topology: Topology): ClothTriangle[] {
  const { surface, listed, groups } = topology;
  const restLength = (a: number, b: number): number =>
    listed
      ? vec3d.distance(listed.starts[a]!, listed.starts[b]!)
      : groups[Number(Math.abs(a - b) > 1)]!.restLength!;
  return facesOf(topology).flatMap((face) => {
    const split = surface ? splitFace(face, surface.mesh.vertices) : [0, 1, 2, 0, 2, 3];
    return [split.slice(0, 3), split.slice(3)].slice(0, face.length - 2).map((places) => ({
      corners: places.map((place) => face[place]!) as ClothTriangle['corners'],
      edges: places
        .filter((place) => places.includes((place + 1) % face.length))
        .map((place): ClothTriangle['edges'][number] => {
          const [a, b] = [face[place]!, face[(place + 1) % face.length]!];
          return [a, b, restLength(a, b)];
        }),
    }));
  });
}

/** The triangles that have lost no edge and no corner. */
export function visibleTriangles({ particles, holds }: Island, topology: Topology): ClothTriangle[] {
  return cached(topology, 'canvas triangles', () => trianglesOf(topology)).filter(
    ({ corners, edges }) =>
      corners.every((corner) => particles[corner]!.fate !== INVALID) &&
      edges.every(([a, b]) => holds?.(a, b) ?? true),
  );
}

/** The factor on a triangle's sRGB colour. `keyLight` is the unit vector toward that light. */
export function brightnessOf([a, b, c]: readonly Vector[], eye: Vector, keyLight: Vector): number {
  const normal = vec3d.normalize(vec3d.cross(vec3d.sub(b!, a!), vec3d.sub(c!, a!)));
  const facing = vec3d.dot(normal, vec3d.normalize(vec3d.sub(eye, a!)));
  const key = Math.sign(facing) * vec3d.dot(normal, keyLight);
  return Math.sqrt(0.1 + 0.7 * Math.max(key, -0.3 * key) + 0.75 * Math.abs(facing) ** 3);
}
