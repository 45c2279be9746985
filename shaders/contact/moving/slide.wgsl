// What the surfaces' own motion adds to an impulse. Velocities are in m per step, and `ahead` is a time in steps.
import package::contact::projection::Projection;
import package::contact::surfaces::{surfaces, motions, normalSpeeds, gathered, gatheredCount};

fn velocityOfSurface(index: u32, ahead: f32) -> vec3f {
  return motions[index].velocity + ahead * motions[index].acceleration;
}

// Sets the speed along each gathered normal that a particle needs to stay out, and returns the fastest surface's speed.
fn setNormalSpeeds(velocity: vec3f, ahead: f32) -> f32 {
  var fastest = 0.0;
  for (var entry = 0u; entry < gatheredCount; entry++) {
    let index = gathered[entry];
    let own = velocityOfSurface(index, ahead);
    // The second term is Coriolis's acceleration, of a slide along a surface that turns.
    normalSpeeds[index] = dot(own, surfaces[index].xyz) - (2.0 * ahead) * dot(velocity - own, motions[index].normalRate);
    fastest = max(fastest, length(own));
  }
  return fastest;
}

struct Slide {
  velocity: vec3f,
  sticks: bool,
}

// Applies the friction of each loaded surface, given as its static limit and its kinetic impulse. Surfaces that move
// together act as one, and others act in turn.
fn slideAmong(stopped: Projection, frictions: mat3x2f, ahead: f32) -> Slide {
  let indices = stopped.indices;
  let normals = mat3x3f(surfaces[indices.x].xyz, surfaces[indices.y].xyz, surfaces[indices.z].xyz);
  let speeds = vec3f(normalSpeeds[indices.x], normalSpeeds[indices.y], normalSpeeds[indices.z]);
  let own = mat3x3f(velocityOfSurface(indices.x, ahead), velocityOfSurface(indices.y, ahead), velocityOfSurface(indices.z, ahead));
  var slide = Slide(stopped.vector, false);
  for (var entry = 0u; entry < stopped.count; entry++) {
    let alike = vec3<bool>(all(own[0] == own[entry]), all(own[1] == own[entry]), all(own[2] == own[entry]));
    if (any(alike & (vec3u(0u, 1u, 2u) < vec3u(entry)))) { continue; }
    let friction = frictions * select(vec3f(), vec3f(1.0), alike);
    // The velocity nearest to the surface's own that all the loaded ones allow.
    let carried = own[entry] + stopped.duals * (speeds - own[entry] * normals);
    let slip = slide.velocity - carried;
    let speed = length(slip);
    slide.sticks = any(vec2f(speed) <= friction);
    slide.velocity = select(slide.velocity - slip * (friction.y / speed), carried, slide.sticks);
  }
  return slide;
}
