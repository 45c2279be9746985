// Quadratic drag damps a change along the air's flow twice as fast as one across it.
import package::common::force_sample::Instant;
import package::forces::drag::Parameters;
import package::lyapunov::linearisation::{Jacobian, diagonal, outer};

fn jacobian(drag: Parameters, position: vec3f, velocity: vec3f, inverseMass: f32, time: Instant) -> Jacobian {
  let flow = velocity - drag.wind;
  let speed = length(flow);
  let slopes = diagonal(drag.linear + drag.quadratic * speed) + outer(flow * (drag.quadratic / (speed + 1e-18)), flow);
  return Jacobian(mat3x3f(), slopes * -inverseMass);
}
