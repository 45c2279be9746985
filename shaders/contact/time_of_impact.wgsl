// Finds the next impact by conservative advancement: move to where the path meets the nearest tangent plane, and repeat.
// A search that runs out stops short, and the next one goes on from there. Times are in steps.
import constants::{COLLIDER_COUNT, CONTACT_SKIN, SEARCH_ITERATIONS, BAND_SHAPE, MESH_SHAPE};
import package::contact::collider::Collider;
import package::contact::impact::{NO_IMPACT, timeToClose};
import package::contact::moving::pose::{motionAt, bendOfTurning};
import package::contact::shells::band::timeToCloseOnBand;
import package::contact::shells::mesh::{touchCount, timeToMesh};
import package::contact::surfaces::{Ball, surfaces, motions, candidateCount, candidateAt, colliderAt, later, standoffOf, surfaceNear};

// Whether a path runs into the measured surface at this index. After the impulses, only a rebound from another does.
fn runsInto(ball: Ball, index: u32, velocity: vec3f) -> bool {
  var tolerance = 4.0 * CONTACT_SKIN * (ball.travel + length(velocity));
  var relative = velocity;
  @if(movingColliders) {
    tolerance += 4.0 * CONTACT_SKIN * length(motions[index].velocity);
    relative -= motions[index].velocity;
  }
  return dot(relative, surfaces[index].xyz) < -tolerance;
}

// A time within which a path from `position` cannot close the gap of this tangent plane of a collider.
fn safeTime(collider: Collider, surface: vec4f, position: vec3f, velocity: vec3f, acceleration: vec3f) -> f32 {
  let normal = surface.xyz;
  @if(bandColliders) if (collider.shape == BAND_SHAPE) { return timeToCloseOnBand(collider, normal, surface.w, velocity, acceleration); }
  @if(movingColliders) {
    let rate = dot(velocity - motionAt(collider, position, normal).velocity, normal);
    return timeToClose(surface.w, rate, dot(acceleration - collider.acceleration, normal) - bendOfTurning(collider, normal, position, velocity, acceleration));
  }
  @else return timeToClose(surface.w, dot(velocity, normal), dot(acceleration, normal));
}

// The time to the next impact, or `limit` if that is sooner. The surfaces must have been gathered at the start.
fn timeToImpact(ball: Ball, start: vec3f, velocity: vec3f, acceleration: vec3f, limit: f32) -> f32 {
  var soonest = limit;
  for (var entry = 0u; entry < candidateCount; entry++) {
    let index = candidateAt(entry);
    var collider = colliderAt(ball, index);
    var surface = surfaces[index];
    var position = start;
    var time = select(NO_IMPACT, 0.0, (surface.w > 0.0) | runsInto(ball, index, velocity));
    // A band may curve into a path that leaves it or slides on it, so that path is followed to half the ball's depth.
    @if(bandColliders)
    if ((collider.shape == BAND_SHAPE) & (time == NO_IMPACT)) {
      time = 0.0;
      surface.w = 0.5 * (standoffOf(ball, collider) + surface.w);
    }
    for (var iteration = 0u; (iteration < SEARCH_ITERATIONS) & (surface.w > 0.0); iteration++) {
      time += safeTime(collider, surface, position, velocity + time * acceleration, acceleration);
      @if(meshColliders) time = select(time, NO_IMPACT, collider.shape == MESH_SHAPE);
      if (time >= soonest) { break; }
      position = start + (velocity + (0.5 * time) * acceleration) * time;
      collider = colliderAt(later(ball, time), index);
      surface = surfaceNear(ball, collider, position);
    }
    soonest = select(soonest, time, time < soonest);
  }
  @if(meshColliders) {
    for (var index = COLLIDER_COUNT; index < COLLIDER_COUNT + touchCount; index++) {
      soonest = select(soonest, 0.0, (surfaces[index].w <= 0.0) & runsInto(ball, index, velocity));
    }
    for (var index = 0u; index < COLLIDER_COUNT; index++) {
      let collider = colliderAt(ball, index);
      if ((collider.shape == MESH_SHAPE) & (soonest > 0.0)) { soonest = timeToMesh(ball, collider, start, velocity, acceleration, soonest); }
    }
  }
  return soonest;
}
