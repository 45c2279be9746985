// The constants of the shaders for colliders that move or are not convex.
import { contactConditionsOf, SHAPES, SHELLS, type Collider } from '../../scene/colliders/index.ts';
import { CONTACT_COUNTS, CONTACT_RULES } from '../../scene/colliders/rules.ts';
import { MESH_LOOPS, strideRowsOf } from '../device/tuning.ts';

/** The width of the texture that holds the meshes' trees. */
export const TREE_WIDTH = 8192;

export function contactConstantsOf(colliders: readonly Collider[]): Record<string, string> {
  const rows = strideRowsOf(colliders.length);
  const counts = {
    ...CONTACT_COUNTS,
    MESH_LOOPS,
    TREE_WIDTH,
    SURFACE_COUNT:
      colliders.length + (contactConditionsOf(colliders).meshColliders ? CONTACT_COUNTS.MESH_CONTACTS : 0),
    STRIDE_ROWS: rows,
    STRIDE_COUNT: rows * colliders.length,
    ...Object.fromEntries(SHELLS.map((shell, at) => [`${shell.toUpperCase()}_SHAPE`, SHAPES.length + at])),
  };
  return Object.fromEntries([
    ...Object.entries(counts).map(([name, value]) => [name, `${value}u`]),
    ...Object.entries(CONTACT_RULES).map(([name, value]) => [name, value.toExponential()]),
  ]) as Record<string, string>;
}
