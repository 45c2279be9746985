// Contact with a mesh, which is everything within half a thickness of its triangles. Each triangle is convex, so it is
// treated as any convex collider is, and a particle may touch several. Times are in steps.
import { CONTACT_SKIN, geometryOf, motionOf, type Collider } from '../../../scene/colliders/index.ts';
import { LEAF_ROWS, NODE_ROWS, treeOf, type MeshTree } from '../../../scene/colliders/mesh-tree.ts';
import { CONTACT_RULES } from '../../../scene/colliders/rules.ts';
import { Vec3 } from '../../common/vector.ts';
import { MovingFrame } from '../moving-frame.ts';
import { pointOn, timeToClose, type Parabola } from '../parabola.ts';
import { placementOf, type Placement } from '../shape.ts';
import type { Ball } from '../surfaces.ts';
import type { Touch } from './touches.ts';
import { Triangle } from './triangle.ts';

const { MIN_STANDOFF_SKINS, SEAM_SKINS, TURNING_TOLERANCE } = CONTACT_RULES;
const MAX_ITERATIONS = 64;

/** A ball as a mesh sees it. Lengths are in m. */
interface Probe {
  /** Along the mesh's own axes, and from its middle. */
  position: Vec3;
  /** The rounding of a gap, and the same in f32, which sets the sizes that both backends must share. */
  skin: number;
  f32Skin: number;
  /** The distance from a triangle at which the ball touches it. */
  standoff: number;
}

export class MeshSolid {
  readonly collider: Collider;
  readonly frame: MovingFrame | undefined;
  private readonly placement: Placement;
  private readonly tree: MeshTree;
  private readonly scale: number;
  private readonly triangle = new Triangle();
  private readonly fromBox = new Vec3();

  constructor(collider: Collider) {
    const [geometry, motion] = [geometryOf(collider), motionOf(collider)];
    this.collider = collider;
    this.frame = motion && new MovingFrame(motion, geometry.centre!);
    this.placement = placementOf(geometry);
    this.tree = treeOf(geometry.mesh!);
    this.scale = this.placement.slabs[0]!.halfWidth;
  }

  /** The triangles whose gap is at most `reach`. */
  touchesNear(ball: Ball, point: Vec3, reach: number): Touch[] {
    const { collider, triangle } = this;
    const probe = this.probeOf(ball, point);
    const touches: Touch[] = [];
    this.search(
      probe.position,
      (distance) => distance <= probe.standoff + reach + probe.skin,
      () => {
        const distance = triangle.measure(probe.position);
        const gap = this.gapOf(probe, distance);
        if (gap > reach) return;
        const [normal, motion] = [this.turnOut(triangle.normal), this.frame?.motionAt(point)];
        touches.push({
          collider,
          normal,
          gap,
          motion,
          distance,
          onEdge: triangle.onEdge,
          skin: probe.f32Skin,
        });
      },
    );
    return touches;
  }

  /** The least gap to any triangle, or a little over `limit` if that is less. */
  leastGap(ball: Ball, point: Vec3, limit = Infinity): number {
    const probe = this.probeOf(ball, point);
    let least = limit + probe.standoff + probe.f32Skin;
    this.search(
      probe.position,
      (distance) => distance < least,
      () => (least = Math.min(least, this.triangle.measure(probe.position))),
    );
    return least - probe.standoff;
  }

  /** The time to the next impact, or `limit` if that is sooner. On a mesh that turns it may stop short. */
  timeToImpact(ball: Ball, path: Parabola, limit: number): number {
    const probe = this.probeOf(ball, path.start);
    const [velocity, acceleration] = [new Vec3().copy(path.velocity), new Vec3().copy(path.acceleration)];
    let soonest = limit;
    if (this.frame) {
      const own = this.frame.motionAt(path.start);
      velocity.add(own.velocity, -1);
      acceleration.add(own.acceleration, -1).add(own.spin.cross(velocity), -2);
      soonest = Math.min(soonest, this.timeOfValidity(probe, path));
    }
    const within = {
      start: probe.position,
      velocity: this.turnIn(velocity),
      acceleration: this.turnIn(acceleration),
    };
    this.search(
      probe.position,
      // A box is convex too, so the path cannot reach it before its nearest tangent plane.
      (distance) => {
        const gap = distance - probe.standoff - probe.f32Skin;
        if (gap <= 0) return true;
        const normal = this.fromBox.scale(1 / distance);
        return timeToClose(gap, within.velocity.dot(normal), within.acceleration.dot(normal)) < soonest;
      },
      () => (soonest = this.timeToTriangle(probe, within, soonest)),
    );
    return soonest;
  }

  /** Conservative advancement. A triangle that is touched at the start may be entered a little further. */
  private timeToTriangle(probe: Probe, path: Parabola, limit: number): number {
    const { triangle } = this;
    const { velocity, acceleration } = path;
    // A slide passes over its neighbours, since it stays outside their planes.
    const height = triangle.heightOf(path.start);
    const [rate, gain] = [velocity, acceleration].map(
      (each) => Math.sign(height) * each.dot(triangle.faceNormal),
    );
    const clearance = Math.abs(height) - probe.standoff + 2 * probe.skin;
    if (clearance > 0 && timeToClose(clearance, rate!, gain!) >= limit) return limit;

    const point = new Vec3();
    let [time, slack] = [0, 0];
    for (let iteration = 0; iteration < MAX_ITERATIONS && time < limit; iteration++) {
      const distance = triangle.measure(pointOn(path, time, point));
      const gap = this.gapOf(probe, distance);
      if (iteration === 0 && gap <= 0) slack = Math.min(SEAM_SKINS * probe.f32Skin, distance / 2) - gap;
      if (iteration > 0 && gap + slack <= probe.skin) break;
      const closing = acceleration.dot(triangle.normal);
      time += timeToClose(gap + slack, velocity.dot(triangle.normal) + time * closing, closing);
    }
    return Math.min(time, limit);
  }

  /** In the frame of a mesh that turns, a parabola stands for the true path until its third derivative tells. */
  private timeOfValidity({ position, standoff }: Probe, { start, velocity, acceleration }: Parabola): number {
    const frame = this.frame!;
    const spinUp = frame.spinUp.length();
    const spin = frame.spin.length() + spinUp;
    const gain = acceleration.distanceTo(frame.acceleration);
    const speed = velocity.distanceTo(frame.velocity) + gain;
    const arm = start.distanceTo(frame.pivot) + speed;
    const jerk = (spin ** 3 + 3 * spin * spinUp) * arm + 3 * (spin ** 2 + spinUp) * speed + 3 * spin * gain;
    const outOfReach = (position.length() - this.placement.radius - standoff) / (speed + spin * arm);
    return Math.max(Math.cbrt((6 * TURNING_TOLERANCE * standoff) / jerk), outOfReach || 0);
  }

  /** The gap to the triangle measured last. Edges are sunk a little, so that a slide over a seam meets nothing. */
  private gapOf({ standoff, skin, f32Skin }: Probe, distance: number): number {
    const gap = distance - standoff + (this.triangle.onEdge ? SEAM_SKINS * f32Skin : 0);
    return Math.abs(gap) <= skin ? 0 : gap;
  }

  private probeOf({ radius, rounding, elapsed = 0 }: Ball, point: Vec3): Probe {
    const { frame, placement } = this;
    frame?.setElapsed(elapsed);
    const origin = frame?.carried(placement.origin) ?? placement.origin;
    let extent = origin.length() + 2 * placement.radius + radius;
    if (frame)
      extent += frame.travelled().length() + (frame.hasTurned ? 2 * origin.distanceTo(frame.pivot) : 0);
    const position = this.turnIn(new Vec3().copy(point).add(origin, -1));
    // A path from far away is rounded as its start is.
    extent += Math.max(position.length() - placement.radius - radius, 0);
    const f32Skin = CONTACT_SKIN * extent;
    const standoff = Math.max(radius + placement.slabs[1]!.halfWidth, MIN_STANDOFF_SKINS * f32Skin);
    return { position, skin: rounding * extent, f32Skin, standoff };
  }

  /** These two take a direction from the scene's axes to the mesh's own, and back. The first overwrites it. */
  private turnIn(direction: Vec3): Vec3 {
    this.frame?.turnIn(direction);
    const [x, y, z] = this.placement.slabs;
    return direction.set(direction.dot(x!.axis), direction.dot(y!.axis), direction.dot(z!.axis));
  }

  private turnOut(own: Vec3): Vec3 {
    const [x, y, z] = this.placement.slabs;
    const direction = new Vec3().add(x!.axis, own.x).add(y!.axis, own.y).add(z!.axis, own.z);
    return this.frame?.turnOut(direction) ?? direction;
  }

  /** Loads and visits each triangle whose boxes all pass a test of their distance from the point, the nearer box first. */
  private search(point: Vec3, opens: (distance: number) => boolean, visit: () => unknown, row = 0): void {
    const { floats, words } = this.tree;
    if (!opens(this.distanceToBox(point, row))) return;
    if (words[4 * row + 3] === LEAF_ROWS) {
      this.triangle.load(floats, row + NODE_ROWS, this.scale);
      visit();
      return;
    }
    const first = row + NODE_ROWS;
    const second = first + words[4 * first + 3]!;
    const inOrder = this.distanceToBox(point, first) <= this.distanceToBox(point, second);
    this.search(point, opens, visit, inOrder ? first : second);
    this.search(point, opens, visit, inOrder ? second : first);
  }

  /** It leaves the vector from the box's nearest point in `fromBox`. */
  private distanceToBox({ x, y, z }: Vec3, row: number): number {
    const { floats } = this.tree;
    const { scale } = this;
    const beyond = (value: number, at: number): number =>
      value - Math.min(Math.max(value, scale * floats[at]!), scale * floats[at + 4]!);
    return this.fromBox.set(beyond(x, 4 * row), beyond(y, 4 * row + 1), beyond(z, 4 * row + 2)).length();
  }
}
