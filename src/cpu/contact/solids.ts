// All of a scene's colliders as one particle sees them.
import { hasShape, type Collider } from '../../scene/colliders/index.ts';
import type { Forces } from '../../scene/forces/index.ts';
import type { Vec3 } from '../common/vector.ts';
import type { MovingFrame } from './moving-frame.ts';
import { MeshSolid } from './shells/mesh.ts';
import { touchesThatCount, type Touch } from './shells/touches.ts';
import { Surface, type Ball, type Tangent } from './surfaces.ts';

export class Solids {
  /** The colliders that have one tangent plane, which are all but the meshes. */
  readonly surfaces: Surface[];
  readonly meshes: MeshSolid[];
  readonly frames: MovingFrame[];
  /** The meshes' triangles that were measured last. */
  touches: Touch[] = [];

  constructor(colliders: readonly Collider[], forces: Forces) {
    this.surfaces = colliders.flatMap((each) => (hasShape(each, 'mesh') ? [] : new Surface(each, forces)));
    this.meshes = colliders.flatMap((each) => (hasShape(each, 'mesh') ? new MeshSolid(each) : []));
    this.frames = [...this.surfaces, ...this.meshes].flatMap(({ frame }) => frame ?? []);
  }

  /** The tangent planes that were measured last. */
  get tangents(): readonly Tangent[] {
    return this.touches.length > 0 ? [...this.surfaces, ...this.touches] : this.surfaces;
  }

  /**
   * Measures every surface, and returns the least gap. A mesh's triangles count within `meshReach`, and up to `reach` further
   * by what the ball overlaps the others.
   */
  measure(ball: Ball, point: Vec3, meshReach: number, reach = meshReach): number {
    let leastGap = Infinity;
    for (const surface of this.surfaces) leastGap = Math.min(leastGap, surface.measure(ball, point));
    if (this.meshes.length === 0) return leastGap;
    const within = Math.min(reach, meshReach + 2 * Math.max(-leastGap, 0));
    this.touches = touchesThatCount(this.meshes.flatMap((mesh) => mesh.touchesNear(ball, point, within)));
    return Math.min(leastGap, this.touches[0]?.gap ?? Infinity);
  }

  /** Whether the ball can touch anything in this step. It measures the surfaces, but not the meshes. */
  isWithinReach(ball: Ball, point: Vec3): boolean {
    let isNear = false;
    for (const surface of this.surfaces)
      if (surface.measure(ball, point) <= ball.travel + (surface.frame?.sweepAt(point) ?? 0)) isNear = true;
    return (
      isNear ||
      this.meshes.some((mesh) => {
        const reach = ball.travel + (mesh.frame?.sweepAt(point) ?? 0);
        return mesh.leastGap(ball, point, 2 * reach) <= reach;
      })
    );
  }
}
