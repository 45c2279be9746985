// Packs a mesh's triangles for drawing.
import type { StructDefinition } from 'webgpu-utils';
import { pathFinderOf } from '../../scene/constraints/breakage.ts';
import { canBreak, type Topology } from '../../scene/constraints/topology.ts';
import type { Vector } from '../../scene/fields.ts';
import { boundsOf } from '../../scene/mesh/bounds.ts';
import { splitFace } from '../../scene/mesh/triangles.ts';
import { StructArray } from '../device/struct-array.ts';
import { incidenceOf } from './tables.ts';

export type TriangleTables = Record<'triangles' | 'firstInFan' | 'fans', Uint32Array<ArrayBuffer>>;

/** A mesh without texture coordinates gets them from the side of its bounding box that each face is turned to. */
function boxMapping(vertices: readonly Vector[]): (face: readonly number[]) => number[][] {
  const [low, high] = boundsOf(vertices);
  const size = Math.max(...high.map((end, axis) => end - low[axis]!));
  return (face) => {
    const points = face.map((corner) => vertices[corner]!.map((value, axis) => (value - low[axis]!) / size));
    const views = [0, 1, 2].map((axis) => points.map((point) => point.toSpliced(axis, 1)));
    const areas = views.map((view) =>
      Math.abs(
        view.reduce((sum, [u, v], at) => sum + u! * view.at(at - 1)![1]! - v! * view.at(at - 1)![0]!, 0),
      ),
    );
    return views[areas.indexOf(Math.max(...areas))]!;
  };
}

/** `layout` is that of `Triangle` in shaders/draw/solids/cloth.wgsl. A fan is the triangles around a particle. */
export function triangleTables(topology: Topology, layout: StructDefinition): TriangleTables {
  const { vertices, faces, uvs, uvFaces = faces } = topology.surface!.mesh;
  const { starts } = topology.listed!;
  const pathsOf = canBreak(topology) ? pathFinderOf(topology) : undefined;
  const mapped = boxMapping(vertices);
  const packed = new StructArray(
    layout,
    faces.reduce((sum, { length }) => sum + length - 2, 0),
  );
  const triangles: number[][] = [];
  for (const [index, face] of faces.entries()) {
    const faceUvs = uvs ? uvFaces[index]!.map((uv) => uvs[uv]!) : mapped(face);
    const split = splitFace(face, vertices);
    for (let first = 0; first < split.length; first += 3) {
      const places = split.slice(first, first + 3);
      const at = triangles.push(places.map((place) => face[place]!)) - 1;
      for (const [side, place] of places.entries()) {
        const nextPlace = places[(side + 1) % 3]!;
        const [corner, next] = [face[place]!, face[nextPlace]!];
        const isEdge = (place + 1) % face.length === nextPlace;
        packed.words[packed.at(at, 'corners') + side] = corner;
        packed.floats.set(faceUvs[place]!, packed.at(at, 'uvs') + 2 * side);
        packed.floats[packed.at(at, 'restLengths') + side] = isEdge
          ? Math.hypot(...starts[corner]!.map((value, axis) => value - starts[next]![axis]!))
          : 0;
        // A quad's diagonal holds if the triangle's other sides do, so it takes the address of one of them.
        const edge = isEdge ? [corner, next] : [next, face[(nextPlace + 1) % face.length]!];
        packed.words[packed.at(at, 'sideAddresses') + side] = pathsOf?.(edge[0]!, edge[1]!, 0)[0] ?? 0;
      }
    }
  }
  const [firstInFan, fans] = incidenceOf(triangles, starts.length);
  return { triangles: packed.words, firstInFan, fans };
}
