// A constant acceleration along the velocity, for the duration of a burn.
import package::common::force_sample::{ForceSample, VelocityPredictor};

struct Parameters {
  // The start and the end of the burn, counted like `steps`.
  burnSteps: vec2f,
  acceleration: f32, // m/s²
  // A velocity that cancels to under this fraction of its terms is rounding error, and counts as rest.
  restFraction: f32,
  // Braking at this rate, in 1/s, stops a particle in one step. Any harder braking would reverse it.
  maxBrakingRate: f32,
}

// Thrust and drag only scale the velocity, so the other forces give its direction.
fn response(thrust: Parameters, others: ForceSample, velocity: VelocityPredictor, inverseMass: f32, steps: u32) -> ForceSample {
  // A step stands for the half steps on either side, and gets the part of the burn that falls in them.
  let passed = saturate(f32(steps) + 0.5 - thrust.burnSteps);
  let heading = velocity.base + velocity.leadTime * others.acceleration;
  let speed = length(heading);
  let moves = speed > thrust.restFraction * length(velocity.base) + 1e-18;
  var result: ForceSample;
  result.acceleration = heading * select(0.0, max(thrust.acceleration * (passed.x - passed.y) / speed, -thrust.maxBrakingRate), moves);
  return result;
}
