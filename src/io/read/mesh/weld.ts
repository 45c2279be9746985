// Turns a file's mesh into a scene's lists. Files repeat a vertex wherever its normal or texture coordinate changes, and
// cloth would come apart there.
import { InputError } from '../../../core/errors.ts';
import { isNumbers } from '../../../scene/bodies/common.ts';
import type { Vector } from '../../../scene/fields.ts';
import { LIMITS, requireAtMost } from '../../../scene/limits.ts';
import { shapeFault } from '../../../scene/mesh/faults.ts';
import type { MeshFields } from '../../../scene/mesh/fields.ts';
import type { SourceMesh } from './source.ts';

export type MeshLists = Pick<MeshFields, 'vertices' | 'faces' | 'uvs' | 'uvFaces' | 'groups'>;

/** Vertices are one if they are this near along each axis, as a fraction of the mesh's longest side. */
const WELD_DISTANCE = 2e-6;
/** A cell of the search grid is this many weld distances wide, so that few vertices have to look into a second. */
const CELL = 16;
const LONGEST_NAME = 200;

/** The lowest and the highest coordinate along each axis. */
export function boundsOf(vertices: readonly Vector[]): [Vector, Vector] {
  return [Math.min, Math.max].map((pick) =>
    [0, 1, 2].map((axis) =>
      vertices.reduce((found, vertex) => pick(found, vertex[axis]!), vertices[0]![axis]!),
    ),
  ) as [Vector, Vector];
}

/** The distinct points in their order, and the index among them of each given point. */
function weldPoints(points: readonly Vector[]): { distinct: Vector[]; indices: number[] } {
  const [low, high] = boundsOf(points);
  const reach = WELD_DISTANCE * Math.max(...high.map((end, axis) => end - low[axis]!)) || 1;
  const cellsPerSide = Math.ceil(1 / (CELL * WELD_DISTANCE)) + 2;
  const cellOf = (offset: number): number => Math.floor(offset / (CELL * reach) + 0.5);
  const cells = new Map<number, number[]>();
  const distinct: Vector[] = [];
  const indices = points.map((point) => {
    const keysWithin = (distance: number): number[] =>
      point.reduce(
        (keys, value, axis) => {
          const [from, to] = [cellOf(value - low[axis]! - distance), cellOf(value - low[axis]! + distance)];
          const lower = keys.map((key) => key * cellsPerSide + from);
          return from === to ? lower : [...lower, ...lower.map((key) => key + 1)];
        },
        [0],
      );
    const isNear = (other: number): boolean =>
      distinct[other]!.every((value, axis) => Math.abs(value - point[axis]!) <= reach);
    for (const key of keysWithin(reach)) {
      const match = cells.get(key)?.find(isNear);
      if (match !== undefined) return match;
    }
    const key = keysWithin(0)[0]!;
    if (!cells.has(key)) cells.set(key, []);
    cells.get(key)!.push(distinct.length);
    requireAtMost(distinct.length + 1, LIMITS.meshVertices, 'vertices or more');
    return distinct.push(point) - 1;
  });
  return { distinct, indices };
}

/** The entries that the lists of indices use, in their order, and the place among them of each entry. */
function usedEntries<Entry>(
  entries: readonly Entry[],
  lists: readonly number[][],
): { used: Entry[]; places: Int32Array } {
  const places = new Int32Array(entries.length).fill(-1);
  for (const list of lists) for (const index of list) places[index] = 0;
  const used: Entry[] = [];
  for (const [index, entry] of entries.entries())
    if (places[index] === 0) places[index] = used.push(entry) - 1;
  return { used, places };
}

function requireFinite({ faces, vertices, uvs, describeFace }: SourceMesh): void {
  for (const [at, { corners, uvCorners = [] }] of faces.entries()) {
    const stray =
      corners.map((corner) => vertices[corner]!).find((vertex) => !isNumbers(vertex, 3)) ??
      uvCorners.map((corner) => uvs[corner]!).find((uv) => !isNumbers(uv, 2));
    if (stray)
      throw new InputError(
        `${describeFace(at)}: found a corner at [${stray.join()}]; allowed: finite numbers`,
      );
  }
}

/** Welds the seams, and drops the vertices that no face uses and the faces that repeat another. */
export function weld(source: SourceMesh): { lists: MeshLists; warnings: string[] } {
  if (source.faces.length === 0)
    throw new InputError('found no faces; allowed: a mesh of triangles and quads');
  requireFinite(source);
  const { used, places } = usedEntries(
    source.vertices,
    source.faces.map(({ corners }) => corners),
  );
  const { distinct: vertices, indices } = weldPoints(used);
  const faces: number[][] = [];
  const uvFaces: number[][] = [];
  const groups = new Map<string, Set<number>>();
  const byCorners = new Map<string, number>();
  for (const [at, { corners, uvCorners, groups: names }] of source.faces.entries()) {
    const welded = corners.map((corner) => indices[places[corner]!]!);
    // A quad with an edge of no length, as at a sphere's pole, is a triangle.
    const dropped =
      welded.length === 4 ? welded.findIndex((vertex, corner) => vertex === welded.at(corner - 1)) : -1;
    const isKept = (_: number, corner: number): boolean => corner !== dropped;
    const face = welded.filter(isKept);
    const fault = shapeFault(face, vertices);
    if (fault) throw new InputError(`${source.describeFace(at)}: found ${fault}`);
    const key = face.toSorted((one, other) => one - other).join();
    if (!byCorners.has(key)) {
      byCorners.set(key, faces.push(face) - 1);
      // A face without texture coordinates, among others that have them, gets the [0, 0] that is appended below.
      uvFaces.push(uvCorners?.filter(isKept) ?? face.map(() => source.uvs.length));
    }
    for (const name of names)
      groups.set(name, (groups.get(name) ?? new Set<number>()).add(byCorners.get(key)!));
  }
  const lists: MeshLists = { vertices, faces };
  if (source.faces.some(({ uvCorners }) => uvCorners)) {
    const { used: uvs, places: uvPlaces } = usedEntries([...source.uvs, [0, 0]], uvFaces);
    const corners = uvFaces.map((face) => face.map((corner) => uvPlaces[corner]!));
    const isPerVertex =
      uvs.length === vertices.length &&
      corners.every((face, at) => face.every((uv, corner) => uv === faces[at]![corner]));
    Object.assign(lists, { uvs }, !isPerVertex && { uvFaces: corners });
  }
  if (groups.size > 0)
    lists.groups = Array.from(groups, ([name, members]) => ({
      name: name.slice(0, LONGEST_NAME),
      faces: [...members],
    }));
  const [loose, repeated] = [source.vertices.length - used.length, source.faces.length - faces.length];
  return {
    lists,
    warnings: [
      ...(loose > 0 ? [`left out ${loose} of its vertices, which are in no face`] : []),
      ...(repeated > 0 ? [`left out ${repeated} of its faces, which repeat others`] : []),
    ],
  };
}
