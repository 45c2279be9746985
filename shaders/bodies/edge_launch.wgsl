import package::bodies::initial_state::Start;
import package::bodies::take_off::takeOff;
import package::common::angles::unitCircle;
import package::common::random::{LifeKey, uniforms};
import package::scene::Forces;

struct Parameters {
  // One lane for each exit in use, in the body's order. Speeds are in m/s.
  exits: vec4u,
  groundSpeeds: vec4f,
  jumpSpeeds: vec4f,
  // What replaces each of the four random draws; negative for none.
  fixedDraws: vec4f,
  exitCount: u32,
}

fn start(body: Parameters, forces: Forces, key: LifeKey) -> Start {
  let strip = forces.mobius.strip;
  let random = select(uniforms(key, 0u), body.fixedDraws, body.fixedDraws >= vec4f());
  let face = select(-1.0, 1.0, random.y < 0.5);
  let heading = unitCircle(0.5 * (random.z - 0.5));
  let lane = key.index % body.exitCount;
  let velocity = vec3f(body.groundSpeeds[lane] * heading, face * body.jumpSpeeds[lane]);
  return takeOff(strip, random.x, vec2f(strip.halfWidth, face * strip.contactHeight), velocity, body.exits[lane]);
}
