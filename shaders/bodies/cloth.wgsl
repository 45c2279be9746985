import package::bodies::pins::pinLightness;
import package::bodies::initial_state::Start;
import package::common::particle::NO_EXIT;
import package::common::random::LifeKey;
import package::scene::Forces;

struct Parameters {
  corner: vec3f, // m
  columns: u32,
  // From one particle to the next, in m.
  across: vec3f,
  down: vec3f,
  velocity: vec3f, // m/s
}

fn start(body: Parameters, forces: Forces, key: LifeKey) -> Start {
  let offset = f32(key.index % body.columns) * body.across + f32(key.index / body.columns) * body.down;
  return Start(body.corner + offset, body.velocity, NO_EXIT, true, pinLightness(key.index));
}
