// Solves simultaneous contacts exactly. In three dimensions at most three surfaces carry a load, so the vector nearest to a
// given one that enters none of them lies on a face, an edge or a corner.
import { Vec3 } from '../common/vector.ts';
import type { Tangent } from './surfaces.ts';

/** A normal counts as lying in the span of others if the squared sine of its angle to them is below this. */
const PARALLEL = 1e-10;

export interface Projection {
  vector: Vec3;
  loaded: Tangent[];
  /** The basis that is dual to the loaded normals: a correction's dot product with each gives the load on that surface. */
  duals: Vec3[];
}

/** Moves a projection onto one more surface, at right angles to those it is on. Returns nothing if there is no such move. */
function loadAlso(
  { vector, loaded, duals }: Projection,
  surface: Tangent,
  depth: number,
): Projection | undefined {
  const { normal } = surface;
  const dual = new Vec3().copy(normal);
  for (let at = 0; at < loaded.length; at++) dual.add(loaded[at]!.normal, -normal.dot(duals[at]!));
  const sineSquared = dual.dot(dual);
  if (sineSquared < PARALLEL) return undefined;
  dual.scale(1 / sineSquared);
  return {
    vector: new Vec3().copy(vector).add(dual, depth),
    loaded: [...loaded, surface],
    duals: [...duals.map((other) => new Vec3().copy(other).add(dual, -other.dot(normal))), dual],
  };
}

/** A move may close a gap and must undo an overlap. A velocity may not approach any of the surfaces, which move along their normals at `speedOf`. */
export function project(
  wanted: Vec3,
  kind: 'move' | 'velocity',
  surfaces: readonly Tangent[],
  rounding: number,
  speedOf?: (surface: Tangent) => number,
): Projection {
  const tolerance = rounding * (Math.abs(wanted.x) + Math.abs(wanted.y) + Math.abs(wanted.z));
  const depthOf = ({ vector }: Projection, surface: Tangent): number =>
    -vector.dot(surface.normal) - (kind === 'move' ? surface.gap : -(speedOf?.(surface) ?? 0));

  // Seidel's incremental method: a surface that the answer so far enters must be loaded, so solve again within it.
  function solve(within: Projection, count: number): Projection {
    let result = within;
    for (let at = 0; at < count && within.loaded.length < 3; at++) {
      const surface = surfaces[at]!;
      if (!(depthOf(result, surface) > tolerance + rounding * Math.abs(speedOf?.(surface) ?? 0))) continue;
      const narrowed = loadAlso(within, surface, depthOf(within, surface));
      if (narrowed) result = solve(narrowed, at);
    }
    return result;
  }
  const result = solve({ vector: new Vec3().copy(wanted), loaded: [], duals: [] }, surfaces.length);
  if (kind === 'velocity' && !speedOf && result.loaded.length === 3) result.vector.set(0, 0, 0);
  return result;
}
