import package::bodies::initial_state::Start;
import package::bodies::take_off::takeOff;
import package::common::angles::unitCircle;
import package::common::particle::NO_EXIT;
import package::common::random::{LifeKey, uniforms};
import package::scene::Forces;

struct Parameters {
  // What replaces each of the four random draws; negative for none.
  fixedDraws: vec4f,
  groundSpeed: f32, // m/s
  jumpSpeed: f32, // m/s
  clearance: f32, // m above contact
}

fn start(body: Parameters, forces: Forces, key: LifeKey) -> Start {
  let strip = forces.mobius.strip;
  let random = select(uniforms(key, 0u), body.fixedDraws, body.fixedDraws >= vec4f());
  let place = vec2f(strip.halfWidth * (2.0 * random.y - 1.0), strip.contactHeight + body.clearance);
  return takeOff(strip, random.x, place, vec3f(body.groundSpeed * unitCircle(random.z), body.jumpSpeed), NO_EXIT);
}
