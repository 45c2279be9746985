// The parts of the formula body that do not depend on its formulas. src/scene/bodies/formula.ts writes the rest.
import constants::PARKING_DISTANCE;
import package::bodies::initial_state::InitialState;
import package::common::angles::unitCircle;
import package::common::formula::logarithm;
import package::common::particle::NO_EXIT;
import package::common::random::{RandomKey, uniforms};

// `distribution` is a parameter's value, its uniform spread and its normal spread. The normal deviate is Box and Muller's.
fn drawn(distribution: vec3f, key: RandomKey, draw: u32) -> f32 {
  let random = uniforms(key, draw);
  let normal = sqrt(abs(2.0 * logarithm(1.0 - random.y))) * unitCircle(random.z).x;
  return distribution.x + distribution.y * (2.0 * random.x - 1.0) + distribution.z * normal;
}

// It is out of range, so the particle's first step makes it invalid.
fn undefinedStart() -> InitialState {
  return InitialState(vec3f(PARKING_DISTANCE, 0.0, 0.0), vec3f(), NO_EXIT, false, 1.0, vec3f());
}
