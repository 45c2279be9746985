import package::bodies::pins::pinLightness;
import package::bodies::initial_state::Start;
import package::common::particle::NO_EXIT;
import package::common::random::LifeKey;
import package::scene::Forces;

struct Parameters {
  first: vec3f, // m
  lastIndex: u32,
  // From one particle to the next, in m.
  spacing: vec3f,
  velocity: vec3f, // m/s
  endVelocity: vec3f,
}

fn start(body: Parameters, forces: Forces, key: LifeKey) -> Start {
  let velocity = body.velocity + select(vec3f(), body.endVelocity, key.index == body.lastIndex);
  return Start(body.first + f32(key.index) * body.spacing, velocity, NO_EXIT, true, pinLightness(key.index));
}
