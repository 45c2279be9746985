// What the direct solver knows of the colliders, so that a link that pushes a particle against one meets resistance.
// An obstacle is a tangent plane: its unit normal, and in w the least kick along that. Times are in steps.
import constants::{COLLIDER_COUNT, SURFACE_COUNT, BOUNCE_DEPTH};
import package::contact::moving::pose::{motionAt, sweepOf};
import package::contact::shells::mesh::touchCount;
import package::contact::surfaces::{Ball, surfaces, gatheredCount, colliderAt, ownerOf, startSearches, gatherMeshes, surfaceNear};

// The move along the normal in a step that may bounce off a plane. `free` is that without the plane.
fn moveWithBounce(gap: f32, free: f32, acceleration: f32, restitution: f32) -> f32 {
  let velocity = free - 0.5 * acceleration;
  let speed = sqrt(max(velocity * velocity - 2.0 * acceleration * gap, 0.0));
  let timeLeft = 1.0 - min(2.0 * gap / max(speed - velocity, 1e-30), 1.0);
  return select(0.0, max((restitution * speed + 0.5 * acceleration * timeLeft) * timeLeft, 0.0), free < -gap) - gap;
}

// The move in the last step and its change in this one, of a point that is fixed to a collider.
fn movesOf(ball: Ball, index: u32, position: vec3f) -> mat2x3f {
  @if(movingColliders) {
    let motion = motionAt(colliderAt(ball, index), position, vec3f());
    return mat2x3f(motion.velocity - 0.5 * motion.acceleration, motion.acceleration);
  }
  @else return mat2x3f();
}

// Gathers the triangles that a ball can reach in the coming step, and returns the number of surfaces with those.
fn countWithTriangles(ball: Ball, position: vec3f) -> u32 {
  startSearches(0u);
  var sweep = 0.0;
  @if(movingColliders)
  for (var index = 0u; index < COLLIDER_COUNT; index++) {
    let collider = colliderAt(ball, index);
    sweep = max(sweep, select(0.0, sweepOf(collider, position), collider.shape == constants::MESH_SHAPE));
  }
  gatheredCount = 0u;
  let leastGap = gatherMeshes(ball, position, 2.0 * (ball.travel + sweep));
  return COLLIDER_COUNT + touchCount;
}

// The surface that a particle's predicted displacement, `last` + `kick`, comes nearest to, in the step after `stepsTaken`.
fn obstacleOf(slot: u32, radius: f32, stepsTaken: u32, position: vec3f, last: vec3f, kick: vec3f, inContact: bool) -> vec4f {
  let ball = Ball(slot, radius, length(last + kick), stepsTaken, 0.0);
  var nearest = 0u;
  var surface = vec4f();
  var leastClearance = 1e38;
  @if(meshColliders) let count = countWithTriangles(ball, position);
  for (var index = 0u; index < SURFACE_COUNT; index++) {
    var candidate = surfaceNear(ball, colliderAt(ball, ownerOf(index)), position);
    @if(meshColliders) candidate = select(candidate, surfaces[index], index >= COLLIDER_COUNT);
    let own = movesOf(ball, ownerOf(index), position);
    let clearance = candidate.w + min(dot(last + kick - (own[0] + own[1]), candidate.xyz), 0.0);
    var nearer = clearance < leastClearance;
    @if(meshColliders) nearer &= index < count;
    nearest = select(nearest, index, nearer);
    surface = select(surface, candidate, nearer);
    leastClearance = select(leastClearance, clearance, nearer);
  }
  // The rest is measured from the surface.
  let collider = colliderAt(ball, ownerOf(nearest));
  let own = movesOf(ball, ownerOf(nearest), position);
  let gap = max(surface.w, 0.0);
  let lastMove = dot(last - own[0], surface.xyz);
  let acceleration = dot(kick - own[1], surface.xyz);
  let least = moveWithBounce(gap, lastMove + acceleration, acceleration, collider.restitution) - lastMove;
  // A rebound holds for one more step, in which the links pass it on.
  var gapBefore = surfaceNear(ball, collider, position - (last - own[0])).w;
  @if(meshColliders) gapBefore = select(gapBefore, surface.w - lastMove, nearest >= COLLIDER_COUNT);
  let rebounds = (surface.w >= 0.0) & (gapBefore < -BOUNCE_DEPTH * ball.travel);
  var leastKick = select(select(least, max(least, acceleration), rebounds), -gap - lastMove, inContact);
  @if(movingColliders) leastKick += dot(own[1], surface.xyz);
  return vec4f(surface.xyz, leastKick);
}

// Takes out of a solved kick what the links have pushed into the obstacle, since contact would give it back as a
// bounce. A resting particle keeps it, as the load for its friction. `free` is the kick without links.
fn withoutBlockedPush(kick: vec3f, obstacle: vec4f, free: vec3f, keepsPush: bool) -> vec3f {
  let along = dot(kick, obstacle.xyz);
  return select(kick, kick + (min(obstacle.w, dot(free, obstacle.xyz)) - along) * obstacle.xyz, (along < obstacle.w) & !keepsPush);
}
