// Jumps from anywhere on either face of the strip.
import package::bodies::initial_state::InitialState;
import package::bodies::take_off::takeOff;
import package::common::angles::unitCircle;
import package::common::particle::NO_EXIT;
import package::common::random::{RandomKey, uniforms};
import package::generated::forces::Forces;

struct Parameters {
  // A value for each of the four random draws, or a negative one to leave it random.
  fixedDraws: vec4f,
  groundSpeed: f32, // m/s
  jumpSpeed: f32, // m/s
  clearance: f32, // m above contact
}

fn initialState(body: Parameters, forces: Forces, key: RandomKey) -> InitialState {
  let strip = forces.mobius.strip;
  let random = select(uniforms(key, 0u), body.fixedDraws, body.fixedDraws >= vec4f());
  let offset = vec2f(strip.halfWidth * (2.0 * random.y - 1.0), strip.contactHeight + body.clearance);
  return takeOff(strip, random.x, offset, vec3f(body.groundSpeed * unitCircle(random.z), body.jumpSpeed), NO_EXIT);
}
