// Contact with a mesh, which is everything within half a thickness of its triangles. Each triangle is convex, so it is
// treated as any convex collider is, and a particle may touch several. Times are in steps.
import constants::{COLLIDER_COUNT, CONTACT_SKIN, MESH_CONTACTS, MIN_STANDOFF_SKINS, SEAM_SKINS, SEARCH_ITERATIONS, TURNING_TOLERANCE};
import package::contact::collider::Collider;
import package::contact::impact::timeToClose;
import package::contact::shells::tree::{NODE_ROWS, LEAF_ROWS, meshLoops, isSpent, axesOf, endOf, nodeAt, triangleAt, fromBox, nextLeafAt, nextLeafAlong};
import package::contact::shells::triangle::{Triangle, nearestOn};
import package::contact::surfaces::{Ball, surfaces};

// A triangle that gatherTriangles has found. Its plane is in `surfaces`, after those of the colliders.
struct Touch {
  collider: u32,
  distance: f32,
  onEdge: bool,
}

var<private> touches: array<Touch, MESH_CONTACTS>;
var<private> touchCount: u32;

// A ball as a mesh sees it.
struct Probe {
  position: vec3f,
  // The rounding error of a gap, and the distance from a triangle at which the ball touches it, in m.
  skin: f32,
  standoff: f32,
}

fn probeOf(ball: Ball, collider: Collider, position: vec3f) -> Probe {
  // A path from far away is rounded as its start is.
  let outside = max(distance(position, collider.origin) - collider.radius - ball.radius, 0.0);
  var extent = length(collider.origin) + 2.0 * collider.radius + ball.radius + outside;
  @if(movingColliders) extent += length(collider.travelled) + 2.0 * collider.turned * distance(collider.origin, collider.pivot);
  let skin = CONTACT_SKIN * extent;
  return Probe((position - collider.origin) * axesOf(collider), skin, max(ball.radius + collider.slabY.w, MIN_STANDOFF_SKINS * skin));
}

// The normal, and in w the gap. Edges are sunk a little, so that a slide over a seam meets nothing.
fn surfaceOf(probe: Probe, normal: vec3f, distance: f32, onEdge: bool) -> vec4f {
  let gap = distance - probe.standoff + select(0.0, SEAM_SKINS * probe.skin, onEdge);
  return vec4f(normal, select(gap, 0.0, abs(gap) <= probe.skin));
}

// A lower bound on the gap, from the boxes alone. The search ends at the first leaf within `enough`. Beyond that, it opens
// only a box that is nearer than `wanted` and than its own size.
fn gapBoundOf(ball: Ball, collider: Collider, position: vec3f, enough: f32, wanted: f32) -> f32 {
  let probe = probeOf(ball, collider, position);
  let end = endOf(collider);
  var least = 1e38;
  var rows = 0u;
  for (var row = collider.treeRow; (row < end) & (least > enough) & !isSpent(); row += rows) {
    let node = nodeAt(collider, row);
    let gap = length(fromBox(node, probe.position)) - probe.standoff - 2.0 * probe.skin;
    let opens = (node.rows != LEAF_ROWS) & (gap < least) & (gap <= max(enough, min(wanted, distance(node.low, node.high))));
    least = select(min(least, gap), least, opens);
    rows = select(node.rows, NODE_ROWS, opens);
  }
  return select(least, 0.0, isSpent());
}

// Whether the nearest point of an edge lies behind another triangle's tangent plane. Such an edge is in nobody's way.
fn hides(probe: Probe, front: Touch, back: Touch, cosine: f32) -> bool {
  return back.onEdge & (front.collider == back.collider) & (front.distance - back.distance * cosine <= probe.skin)
    & (!front.onEdge | (front.distance <= back.distance));
}

fn addTouch(probe: Probe, touch: Touch, surface: vec4f) {
  var kept = 0u;
  var farthest = 0u;
  var isHidden = false;
  for (var entry = 0u; entry < touchCount; entry++) {
    let other = touches[entry];
    let otherSurface = surfaces[COLLIDER_COUNT + entry];
    let cosine = dot(surface.xyz, otherSurface.xyz);
    let isCopy = (other.collider == touch.collider) & all(surface == otherSurface);
    isHidden |= hides(probe, other, touch, cosine) | (isCopy & !other.onEdge);
    touches[kept] = other;
    surfaces[COLLIDER_COUNT + kept] = otherSurface;
    let stays = isHidden | !hides(probe, touch, other, cosine);
    farthest = select(farthest, kept, stays & (otherSurface.w > surfaces[COLLIDER_COUNT + farthest].w));
    kept += u32(stays);
    meshLoops++;
  }
  touchCount = kept;
  let isFull = kept == MESH_CONTACTS;
  if (isHidden | (isFull & (surface.w >= surfaces[COLLIDER_COUNT + farthest].w))) { return; }
  let entry = select(kept, farthest, isFull);
  touches[entry] = touch;
  surfaces[COLLIDER_COUNT + entry] = surface;
  touchCount += u32(!isFull);
}

// Adds to `touches` the triangles of the collider at `index` whose gap is at most `reach`.
fn gatherTriangles(ball: Ball, collider: Collider, index: u32, position: vec3f, reach: f32) {
  let probe = probeOf(ball, collider, position);
  let margin = probe.standoff + reach + 2.0 * probe.skin;
  let end = endOf(collider);
  let first = nextLeafAt(collider, collider.treeRow, end, probe.position, margin);
  for (var row = first; row < end; row = nextLeafAt(collider, row + LEAF_ROWS, end, probe.position, margin)) {
    let nearest = nearestOn(triangleAt(collider, row), probe.position);
    let surface = surfaceOf(probe, axesOf(collider) * nearest.normal, nearest.distance, nearest.onEdge);
    if (surface.w <= reach) { addTouch(probe, Touch(index, nearest.distance, nearest.onEdge), surface); }
    meshLoops++;
  }
}

// Whether a path stays outside a triangle's faces until `limit`. A slide passes over its neighbours by this test.
fn clearsPlane(probe: Probe, triangle: Triangle, velocity: vec3f, acceleration: vec3f, limit: f32) -> bool {
  let height = dot(probe.position - triangle.corner, triangle.normal);
  let normal = sign(height) * triangle.normal;
  let gap = abs(height) - probe.standoff + 2.0 * probe.skin;
  return (gap > 0.0) & (timeToClose(gap, dot(velocity, normal), dot(acceleration, normal)) >= limit);
}

// Conservative advancement, as for a convex collider. A triangle that is touched at the start may be entered a little
// further, since the impulses have already turned the path along it.
fn timeToTriangle(probe: Probe, triangle: Triangle, velocity: vec3f, acceleration: vec3f, limit: f32) -> f32 {
  var time = select(0.0, limit, clearsPlane(probe, triangle, velocity, acceleration, limit));
  var slack = 0.0;
  for (var iteration = 0u; (iteration < 2u * SEARCH_ITERATIONS) & (time < limit); iteration++) {
    let nearest = nearestOn(triangle, probe.position + (velocity + (0.5 * time) * acceleration) * time);
    let gap = surfaceOf(probe, nearest.normal, nearest.distance, nearest.onEdge).w;
    slack = select(slack, min(SEAM_SKINS * probe.skin, 0.5 * nearest.distance) - gap, (iteration == 0u) & (gap <= 0.0));
    if ((iteration > 0u) & (gap + slack <= probe.skin)) { break; }
    time += timeToClose(gap + slack, dot(velocity + time * acceleration, nearest.normal), dot(acceleration, nearest.normal));
    meshLoops++;
  }
  return min(time, limit);
}

// For how long a parabola in the frame of a turning mesh stands for the true path.
@if(movingColliders)
fn timeOfValidity(collider: Collider, probe: Probe, arm: f32, speed: f32, gain: f32) -> f32 {
  let spinUp = length(collider.spinUp);
  let spin = length(collider.spin) + spinUp;
  let reach = arm + speed + gain;
  let jerk = (spin * spin + 3.0 * spinUp) * spin * reach + 3.0 * (spin * spin + spinUp) * (speed + gain) + 3.0 * spin * gain;
  let accurate = pow(6.0 * TURNING_TOLERANCE * probe.standoff / (jerk + 1e-30), 1.0 / 3.0);
  let outOfReach = (length(probe.position) - collider.radius - probe.standoff) / (speed + gain + spin * reach + 1e-30);
  return max(accurate, outOfReach);
}

// The time to the next impact on a mesh, or `limit` if that is sooner. It may stop short.
fn timeToMesh(ball: Ball, collider: Collider, start: vec3f, worldVelocity: vec3f, worldAcceleration: vec3f, limit: f32) -> f32 {
  let probe = probeOf(ball, collider, start);
  var soonest = limit;
  @if(movingColliders) let motion = package::contact::moving::pose::motionAt(collider, start, vec3f());
  @if(movingColliders) let relative = worldVelocity - motion.velocity;
  @if(movingColliders) let velocity = relative * axesOf(collider);
  @else let velocity = worldVelocity * axesOf(collider);
  @if(movingColliders) let acceleration = (worldAcceleration - motion.acceleration - 2.0 * cross(collider.spin, relative)) * axesOf(collider);
  @else let acceleration = worldAcceleration * axesOf(collider);
  @if(movingColliders) soonest = min(soonest, timeOfValidity(
    collider, probe, distance(start, collider.pivot), distance(worldVelocity, collider.velocity), distance(worldAcceleration, collider.acceleration),
  ));

  let end = endOf(collider);
  for (var row = collider.treeRow; row < end; row += LEAF_ROWS) {
    // A parabola strays from its chord by an eighth of the acceleration.
    let margin = probe.standoff + 2.0 * probe.skin + 0.125 * length(acceleration) * soonest * soonest;
    row = nextLeafAlong(collider, row, end, probe.position, (velocity + (0.5 * soonest) * acceleration) * soonest, margin);
    if (row == end) { break; }
    soonest = timeToTriangle(probe, triangleAt(collider, row), velocity, acceleration, soonest);
    meshLoops++;
  }
  return select(soonest, 0.0, isSpent());
}
