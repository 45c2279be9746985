// Players who leave the strip's edge, taking the body's exits in rotation.
import package::bodies::initial_state::InitialState;
import package::bodies::take_off::takeOff;
import package::common::angles::unitCircle;
import package::common::random::{RandomKey, uniforms};
import package::generated::forces::Forces;

struct Parameters {
  // These have a component for each exit in use, in the body's order. Speeds are in m/s.
  exits: vec4u,
  groundSpeeds: vec4f,
  jumpSpeeds: vec4f,
  // A value for each of the four random draws, or a negative one to leave it random.
  fixedDraws: vec4f,
  exitCount: u32,
}

fn initialState(body: Parameters, forces: Forces, key: RandomKey) -> InitialState {
  let strip = forces.mobius.strip;
  let random = select(uniforms(key, 0u), body.fixedDraws, body.fixedDraws >= vec4f());
  let face = select(-1.0, 1.0, random.y < 0.5);
  let heading = unitCircle(0.5 * (random.z - 0.5));
  let choice = key.index % body.exitCount;
  let velocity = vec3f(body.groundSpeeds[choice] * heading, face * body.jumpSpeeds[choice]);
  return takeOff(strip, random.x, vec2f(strip.halfWidth, face * strip.contactHeight), velocity, body.exits[choice]);
}
