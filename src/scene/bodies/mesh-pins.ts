// The ways to choose a mesh's pins. Sides and regions are in the mesh's upright frame, so pins stay where they are on the
// mesh when it is scaled, turned or moved.
import * as z from 'zod';
import { cached } from '../../core/cache.ts';
import { suggestion } from '../../core/errors.ts';
import { vectorSchema, type Vector } from '../fields.ts';
import { boundsOf } from '../mesh/bounds.ts';
import type { MeshFields } from '../mesh/fields.ts';
import { placedVertices } from '../mesh/geometry.ts';
import { pinned, requirePinsWithin } from './common.ts';

/** The low and the high side along X, Y and Z. */
const SIDES = ['left', 'right', 'front', 'back', 'bottom', 'top'] as const;
/** A vertex is on a side, or in a region, if it is within this fraction of the mesh's longest side. */
const [SIDE_MARGIN, REGION_MARGIN] = [1e-3, 1e-6];
const MAX_SELECTIONS = 64;
const MAX_NAMES_SHOWN = 20;

export const pinFields = {
  pinnedAt: z
    .array(z.enum(SIDES))
    .max(SIDES.length)
    .default(() => [])
    .meta({
      title: 'Pinned at',
      description: "Pins the vertices on these sides of the mesh's bounding box: −X, +X, −Y, +Y, −Z and +Z.",
    }),
  pinnedGroups: z
    .array(z.string())
    .max(MAX_SELECTIONS)
    .default(() => [])
    .meta({
      title: 'Pinned groups',
      description: 'Pins the corners of the faces in the groups with these names.',
    }),
  pinnedRegions: z
    .array(
      z.strictObject({
        min: vectorSchema.meta({ title: 'Minimum', unit: 'm', description: "The box's lowest corner." }),
        max: vectorSchema.meta({ title: 'Maximum', unit: 'm', description: 'Its highest corner.' }),
      }),
    )
    .max(MAX_SELECTIONS)
    .default(() => [])
    .meta({
      title: 'Pinned regions',
      description:
        'Pins the vertices in these boxes, which have Z up and are scaled, turned and moved with the mesh.',
    }),
  pinned,
};

type PinnedMesh = MeshFields & z.output<z.ZodObject<typeof pinFields>>;

function uprightOf(mesh: PinnedMesh): { vertices: Vector[]; bounds: [Vector, Vector]; size: number } {
  return cached(mesh, 'upright', () => {
    const vertices = placedVertices({ ...mesh, scale: 1, rotationDeg: [0, 0, 0], position: [0, 0, 0] });
    const bounds = boundsOf(vertices);
    return { vertices, bounds, size: Math.max(...bounds[1].map((high, axis) => high - bounds[0][axis]!)) };
  });
}

function verticesIn(mesh: PinnedMesh, min: Vector, max: Vector, margin = REGION_MARGIN): number[] {
  const { vertices, size } = uprightOf(mesh);
  const isWithin = (value: number, axis: number): boolean =>
    value >= min[axis]! - margin * size && value <= max[axis]! + margin * size;
  return [...vertices.keys()].filter((at) => vertices[at]!.every(isWithin));
}

function verticesAt(mesh: PinnedMesh, side: number): number[] {
  const { bounds } = uprightOf(mesh);
  const [min, max] = bounds.map((corner) => corner.with(side >> 1, bounds[side % 2]![side >> 1]!) as Vector);
  return verticesIn(mesh, min!, max!, SIDE_MARGIN);
}

export function meshPins(mesh: PinnedMesh): number[] {
  const { faces, groups = [], pinnedAt, pinnedGroups, pinnedRegions } = mesh;
  return cached(mesh, 'chosen pins', () => [
    ...new Set([
      ...mesh.pinned,
      ...pinnedAt.flatMap((side) => verticesAt(mesh, SIDES.indexOf(side))),
      ...groups.flatMap((group) =>
        pinnedGroups.includes(group.name) ? group.faces.flatMap((face) => faces[face]!) : [],
      ),
      ...pinnedRegions.flatMap(({ min, max }) => verticesIn(mesh, min, max)),
    ]),
  ]);
}

/** Refuses a group or a region that would pin nothing. */
export function requireMeshPins(mesh: PinnedMesh, context: z.RefinementCtx): void {
  const refuse = (path: (string | number)[], message: string): void =>
    context.addIssue({ code: 'custom', path, message });
  const names = mesh.groups?.map(({ name }) => name) ?? [];
  requirePinsWithin(mesh.pinned, mesh.vertices.length, context);
  for (const [at, name] of mesh.pinnedGroups.entries()) {
    if (names.includes(name)) continue;
    const allowed = names.slice(0, MAX_NAMES_SHOWN).join(', ') || 'nothing, as the mesh has no groups';
    refuse(
      ['pinnedGroups', at],
      `found no group ${JSON.stringify(name)}.${suggestion(name, names)} Allowed: ${allowed}`,
    );
  }
  for (const [at, { min, max }] of mesh.pinnedRegions.entries()) {
    if (verticesIn(mesh, min, max).length > 0) continue;
    const [low, high] = uprightOf(mesh).bounds.map((corner) =>
      corner.map((value) => Number(value.toPrecision(6))).join(),
    );
    refuse(
      ['pinnedRegions', at],
      `found a box without a vertex; allowed: a part of the mesh, which reaches from [${low}] to [${high}] (m, Z up)`,
    );
  }
}
