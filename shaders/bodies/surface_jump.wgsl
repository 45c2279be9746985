import package::bodies::start::Start;
import package::bodies::take_off::takeOff;
import package::circle::unitCircle;
import package::particle::NO_EXIT;
import package::random::{LifeKey, uniforms};
import package::scene::Forces;

struct SurfaceJump {
  groundSpeed: f32, // m/s
  jumpSpeed: f32, // m/s
  clearance: f32, // m above contact
}

@group(0) @binding(5) var<uniform> body: SurfaceJump;

fn start(forces: Forces, key: LifeKey) -> Start {
  let strip = forces.mobius.strip;
  let random = uniforms(key, 0u);
  let place = vec2f(strip.halfWidth * (2.0 * random.y - 1.0), strip.contactHeight + body.clearance);
  return takeOff(strip, random.x, place, vec3f(body.groundSpeed * unitCircle(random.z), body.jumpSpeed), NO_EXIT);
}
