// Uniform gravity.
import package::common::force_sample::{ForceSample, Instant};

struct Parameters {
  acceleration: vec3f, // m/s²
}

fn sample(gravity: Parameters, position: vec3f, time: Instant) -> ForceSample {
  var result: ForceSample;
  result.acceleration = gravity.acceleration;
  result.localPotential = -dot(gravity.acceleration, position);
  return result;
}
