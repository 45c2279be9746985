// Thrust turns with the velocity. Its start and end are the same for all neighbours, and so are no jumps to them.
import package::common::force_sample::Instant;
import package::forces::thrust::Parameters;
import package::lyapunov::linearisation::{Jacobian, diagonal, outer};

fn jacobian(thrust: Parameters, position: vec3f, velocity: vec3f, inverseMass: f32, time: Instant) -> Jacobian {
  let passed = saturate(f32(time.steps) + 0.5 - thrust.burnSteps + time.fraction);
  let speed = length(velocity);
  // Near rest the direction turns faster than a step can follow.
  let turning = clamp(thrust.acceleration * (passed.x - passed.y) / (speed + 1e-18), -thrust.maxBrakingRate, thrust.maxBrakingRate);
  let direction = velocity / (speed + 1e-18);
  return Jacobian(mat3x3f(), (diagonal(1.0) - outer(direction, direction)) * select(0.0, turning, speed > 0.0));
}
