// Finds the next impact by conservative advancement: move to where the path meets the nearest tangent plane, and repeat.
// A search that runs out stops short, and the next one goes on from there. Times are in steps.
import constants::{COLLIDER_COUNT, CONTACT_SKIN, SEARCH_ITERATIONS, BAND_SHAPE, MESH_SHAPE};
import package::contact::impact::{NO_IMPACT, timeToClose};
import package::contact::moving::pose::{motionAt, bendOfTurning};
import package::contact::shells::band::timeToCloseOnBand;
import package::contact::shells::mesh::{touchCount, timeToMesh};
import package::contact::surfaces::{Ball, surfaces, motions, candidateCount, candidateAt, colliderAt, later, standoffOf, surfaceNear};

// Whether a path runs into the measured surface at this index. After the impulses, only a rebound from another does.
fn runsInto(index: u32, normal: vec3f, velocity: vec3f, tolerance: f32) -> bool {
  @if(movingColliders) let own = motions[index].velocity;
  @if(movingColliders) return dot(velocity - own, normal) < -tolerance - 4.0 * CONTACT_SKIN * length(own);
  @else return dot(velocity, normal) < -tolerance;
}

fn pointAt(start: vec3f, velocity: vec3f, acceleration: vec3f, time: f32) -> vec3f {
  return start + (velocity + (0.5 * time) * acceleration) * time;
}

// A time within which a path cannot close the gap of a collider's tangent plane. All are as they are at the ball's instant.
fn safeTime(ball: Ball, index: u32, surface: vec4f, position: vec3f, velocity: vec3f, acceleration: vec3f) -> f32 {
  let normal = surface.xyz;
  @if(movingColliders || bandColliders || meshColliders) let collider = colliderAt(ball, index);
  // A mesh has a search of its own.
  @if(meshColliders) if (collider.shape == MESH_SHAPE) { return NO_IMPACT; }
  @if(bandColliders) if (collider.shape == BAND_SHAPE) { return timeToCloseOnBand(collider, normal, surface.w, velocity, acceleration); }
  @if(movingColliders) {
    let rate = dot(velocity - motionAt(collider, position, normal).velocity, normal);
    return timeToClose(surface.w, rate, dot(acceleration - collider.acceleration, normal) - bendOfTurning(collider, normal, position, velocity, acceleration));
  }
  @else return timeToClose(surface.w, dot(velocity, normal), dot(acceleration, normal));
}

// The time to the next impact, or `limit` if that is sooner. The surfaces must have been gathered at the start.
fn timeToImpact(ball: Ball, start: vec3f, velocity: vec3f, acceleration: vec3f, limit: f32) -> f32 {
  let tolerance = 4.0 * CONTACT_SKIN * (ball.travel + length(velocity));
  var soonest = limit;
  for (var entry = 0u; entry < candidateCount; entry++) {
    let index = candidateAt(entry);
    var surface = surfaces[index];
    var time = select(NO_IMPACT, 0.0, (surface.w > 0.0) | runsInto(index, surface.xyz, velocity, tolerance));
    // A band may curve into a path that leaves it or slides on it, so that path is followed to half the ball's depth.
    @if(bandColliders)
    if ((colliderAt(ball, index).shape == BAND_SHAPE) & (time == NO_IMPACT)) {
      time = 0.0;
      surface.w = 0.5 * (standoffOf(ball, colliderAt(ball, index)) + surface.w);
    }
    for (var iteration = 0u; (iteration < SEARCH_ITERATIONS) & (surface.w > 0.0); iteration++) {
      time += safeTime(later(ball, time), index, surface, pointAt(start, velocity, acceleration, time), velocity + time * acceleration, acceleration);
      if (time >= soonest) { break; }
      surface = surfaceNear(ball, colliderAt(later(ball, time), index), pointAt(start, velocity, acceleration, time));
    }
    soonest = select(soonest, time, time < soonest);
  }
  @if(meshColliders) {
    for (var index = COLLIDER_COUNT; index < COLLIDER_COUNT + touchCount; index++) {
      soonest = select(soonest, 0.0, (surfaces[index].w <= 0.0) & runsInto(index, surfaces[index].xyz, velocity, tolerance));
    }
    for (var index = 0u; index < COLLIDER_COUNT; index++) {
      let collider = colliderAt(ball, index);
      if ((collider.shape == MESH_SHAPE) & (soonest > 0.0)) { soonest = timeToMesh(ball, collider, start, velocity, acceleration, soonest); }
    }
  }
  return soonest;
}
