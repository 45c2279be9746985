// The colliders as one particle sees them from one point: each as the tangent plane at its nearest surface point, and a
// mesh as one for each triangle nearby. Whatever stays in front of a convex collider's plane stays outside it.
import constants::{COLLIDER_COUNT, SURFACE_COUNT, CONTACT_SKIN, MIN_STANDOFF_SKINS, BAND_SHAPE, MESH_SHAPE, STRIDE_COUNT, STRIDE_ROWS};
import package::common::arithmetic::lesser;
import package::common::step_limit::{Heading, NEVER, timeToClose};
import package::contact::collider::Collider;
import package::contact::moving::pose::{Stride, SurfaceMotion, posed, roundedLengthOf, sweepOf, motionAt};
import package::contact::shells::band::{distanceFromMiddle, hollowOf};
import package::contact::shells::mesh::{touches, touchCount, gapBoundOf, gatherTriangles};
import package::contact::shells::tree::meshLoops;
import package::generated::shapes::signedDistance;
import package::generated::slot::colliderOf;

struct Colliders {
  all: array<Collider, COLLIDER_COUNT>,
  // A ring of STRIDE_ROWS steps, each with every collider's motion. It holds a batch's steps and the one after.
  @if(movingColliders) strides: array<Stride, STRIDE_COUNT>,
}

@group(0) @binding(7) var<uniform> colliders: Colliders;

// The gap to a surface that is out of reach, in m.
const FAR = 1e15;

// The particle that collides.
struct Ball {
  slot: u32,
  radius: f32, // m
  // The size of its move in this step, in m. The rounding of a gap grows with it.
  travel: f32,
  // The instant at which it sees the colliders: the steps before this one, and the fraction of this one.
  stepsTaken: u32,
  elapsed: f32,
}

// The indices of the colliders that listCandidates found.
var<private> candidates: array<u32, COLLIDER_COUNT>;
var<private> candidateCount: u32;
// For each collider, and then each triangle touched: the outward normal, and in w the gap in m, as gatherSurfaces last found them.
var<private> surfaces: array<vec4f, SURFACE_COUNT>;
// How each of those moves, and the speed along its normal that keeps a particle out (see moving/slide.wgsl).
var<private> motions: array<SurfaceMotion, SURFACE_COUNT>;
var<private> normalSpeeds: array<f32, SURFACE_COUNT>;
// The indices of the surfaces that gatherSurfaces found within its reach.
var<private> gathered: array<u32, SURFACE_COUNT>;
var<private> gatheredCount: u32;

// Sets the loop iterations that the searches of meshes have spent. The first collider's treeRow is always 0, and is read so
// that the uniform's first use lies outside any loop. Otherwise Mesa 26's lavapipe may later take its address from an idle
// thread, and crash.
fn startSearches(spent: u32) {
  meshLoops = spent + colliders.all[0].treeRow;
}

fn later(ball: Ball, time: f32) -> Ball {
  @if(movingColliders) return Ball(ball.slot, ball.radius, ball.travel, ball.stepsTaken, ball.elapsed + time);
  @else return ball;
}

fn colliderAt(ball: Ball, index: u32) -> Collider {
  let placed = colliderOf(ball.slot, colliders.all[index], index);
  @if(movingColliders) return posed(placed, colliders.strides[(ball.stepsTaken % STRIDE_ROWS) * COLLIDER_COUNT + index], ball.elapsed);
  @else return placed;
}

// The index of the collider that a surface belongs to.
fn ownerOf(surface: u32) -> u32 {
  @if(meshColliders) return select(surface, touches[max(surface, COLLIDER_COUNT) - COLLIDER_COUNT].collider, surface >= COLLIDER_COUNT);
  @else return surface;
}

// The skin is the rounding error of a gap, in m. Only the coordinates along the normal enter it, so a level floor is as
// sharp a thousand kilometres out as at the origin.
fn skinOf(ball: Ball, extent: vec3f, normal: vec3f) -> f32 {
  return CONTACT_SKIN * (dot(abs(normal), extent) + ball.radius + ball.travel);
}

// The distance from a band's middle surface at which the ball touches it, in m.
fn standoffOf(ball: Ball, band: Collider) -> f32 {
  return max(ball.radius + band.direction.z, MIN_STANDOFF_SKINS * CONTACT_SKIN * band.radius);
}

// Returns the outward normal, and in w the gap between the ball and the surface. A gap within the skin is returned as 0.
// A mesh has no one surface, and counts as FAR here.
fn surfaceNear(ball: Ball, collider: Collider, position: vec3f) -> vec4f {
  var surface = signedDistance(collider, position);
  var gap = surface.w - ball.radius;
  @if(bandColliders)
  if (collider.shape == BAND_SHAPE) {
    surface = distanceFromMiddle(collider, position, standoffOf(ball, collider) + hollowOf(collider));
    gap = surface.w - standoffOf(ball, collider);
  }
  var skin = skinOf(ball, abs(position) + abs(collider.origin), surface.xyz) + CONTACT_SKIN * collider.radius;
  @if(movingColliders) skin += CONTACT_SKIN * roundedLengthOf(collider, position, surface.xyz);
  @if(meshColliders) if (collider.shape == MESH_SHAPE) { return vec4f(0.0, 0.0, 1.0, FAR); }
  return vec4f(surface.xyz, select(gap, 0.0, abs(gap) <= skin));
}

// The broad phase: lists the colliders that the ball can touch within `reach`, and returns whether there are any.
// The way out of a solid has no bound, so a ball that overlaps one has every collider as a candidate.
fn listCandidates(ball: Ball, position: vec3f, reach: f32) -> bool {
  var count = 0u;
  var overlaps = false;
  @if(meshColliders) startSearches(0u);
  for (var index = 0u; index < COLLIDER_COUNT; index++) {
    let collider = colliderAt(ball, index);
    var gap = surfaceNear(ball, collider, position).w;
    var closing = reach;
    @if(movingColliders) closing += sweepOf(collider, position);
    @if(meshColliders) if (collider.shape == MESH_SHAPE) { gap = gapBoundOf(ball, collider, position, closing, 0.0); }
    candidates[count] = index;
    count += u32(gap <= closing);
    overlaps |= gap < 0.0;
  }
  // A blow from a collider, or from a mesh whose overlap is not yet known, may also send the ball beyond its reach.
  @if(movingColliders || meshColliders) overlaps = count > 0u;
  candidateCount = select(count, COLLIDER_COUNT, overlaps);
  return count > 0u;
}

// A lower bound on the gap to a collider of any shape, in m.
fn gapBoundTo(ball: Ball, collider: Collider, position: vec3f) -> f32 {
  @if(meshColliders) if (collider.shape == MESH_SHAPE) { return gapBoundOf(ball, collider, position, 0.0, FAR); }
  @if(bandColliders) if (collider.shape == BAND_SHAPE) { return surfaceNear(ball, collider, position).w; }
  return signedDistance(collider, position).w - ball.radius;
}

// A distance that a ball can move without coming within the skin of any collider, in m. There is none if they move.
@if(movingColliders)
fn clearanceOf(slot: u32, radius: f32, position: vec3f) -> f32 {
  return 0.0;
}

@if(!movingColliders)
fn clearanceOf(slot: u32, radius: f32, position: vec3f) -> f32 {
  var least = 1e38;
  @if(meshColliders) startSearches(0u);
  for (var each = 0u; each < COLLIDER_COUNT; each++) {
    let collider = colliderOf(slot, colliders.all[each], each);
    let extent = dot(abs(position) + abs(collider.origin), vec3f(1.0)) + collider.radius + radius;
    least = lesser(least, 0.99 * gapBoundTo(Ball(slot, radius, 0.0, 0u, 0.0), collider, position) - 16.0 * CONTACT_SKIN * extent);
  }
  return least;
}

// The soonest that an adaptive flight can reach a collider, in s. None of them moves.
fn timeToColliders(slot: u32, radius: f32, heading: Heading) -> f32 {
  let ball = Ball(slot, radius, length(heading.velocity) * heading.dt, 0u, 0.0);
  var soonest = NEVER;
  @if(meshColliders) startSearches(0u);
  for (var index = 0u; index < COLLIDER_COUNT; index++) {
    let collider = colliderAt(ball, index);
    var surface = surfaceNear(ball, collider, heading.position);
    var speed = -dot(surface.xyz, heading.velocity);
    // A shell may lie in any direction.
    @if(bandColliders || meshColliders) speed = select(speed, length(heading.velocity), collider.shape >= BAND_SHAPE);
    @if(meshColliders) if (collider.shape == MESH_SHAPE) { surface.w = gapBoundOf(ball, collider, heading.position, 0.0, FAR); }
    soonest = lesser(soonest, timeToClose(surface.w, speed, heading.acceleration));
  }
  return soonest;
}

fn candidateAt(entry: u32) -> u32 {
  return select(candidates[entry], entry, candidateCount == COLLIDER_COUNT);
}

// Gathers the meshes' triangles whose gap is at most `reach`, after the other surfaces, and returns the least gap.
fn gatherMeshes(ball: Ball, position: vec3f, reach: f32) -> f32 {
  var leastGap = 1e38;
  touchCount = 0u;
  for (var index = 0u; index < COLLIDER_COUNT; index++) {
    let collider = colliderAt(ball, index);
    if (collider.shape == MESH_SHAPE) { gatherTriangles(ball, collider, index, position, reach); }
  }
  for (var index = COLLIDER_COUNT; index < COLLIDER_COUNT + touchCount; index++) {
    @if(movingColliders) motions[index] = motionAt(colliderAt(ball, ownerOf(index)), position, surfaces[index].xyz);
    gathered[gatheredCount] = index;
    gatheredCount++;
    leastGap = min(leastGap, surfaces[index].w);
  }
  return leastGap;
}

// Measures the candidates, gathers those whose gap is at most `reach`, and returns the least gap. A mesh's triangles are
// gathered within `meshReach`, and further by what the ball overlaps the others.
fn gatherSurfaces(ball: Ball, position: vec3f, reach: f32, meshReach: f32) -> f32 {
  var leastGap = 1e38;
  gatheredCount = 0u;
  for (var entry = 0u; entry < candidateCount; entry++) {
    let index = candidateAt(entry);
    let collider = colliderAt(ball, index);
    let surface = surfaceNear(ball, collider, position);
    surfaces[index] = surface;
    @if(movingColliders) motions[index] = motionAt(collider, position, surface.xyz);
    gathered[gatheredCount] = index;
    gatheredCount += u32(surface.w <= reach);
    leastGap = select(leastGap, surface.w, surface.w < leastGap);
  }
  @if(meshColliders) leastGap = min(leastGap, gatherMeshes(ball, position, min(reach, meshReach + 2.0 * max(-leastGap, 0.0))));
  return leastGap;
}

// The same between two steps, for a kernel that moves particles by itself. It leaves each collider's normal and gap in
// `surfaces`, and lists those within `reach` in `gathered`. It returns the ball, which `separate` can then move out.
fn gatherSurfacesAt(slot: u32, radius: f32, stepsTaken: u32, position: vec3f, reach: f32) -> Ball {
  let ball = Ball(slot, radius, 0.0, stepsTaken, 0.0);
  candidateCount = COLLIDER_COUNT;
  @if(meshColliders) startSearches(0u);
  let leastGap = gatherSurfaces(ball, position, reach, reach);
  return ball;
}
