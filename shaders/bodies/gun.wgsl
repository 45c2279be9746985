import package::bodies::initial_state::Start;
import package::common::angles::unitCircle;
import package::common::particle::NO_EXIT;
import package::common::random::{LifeKey, uniforms};
import package::scene::Forces;

struct Parameters {
  position: vec3f, // m
  speed: f32, // m/s
  speedSpread: f32,
  // In turns.
  azimuth: f32,
  elevation: f32,
  // The tangent of the widest miss.
  spread: f32,
}

fn start(body: Parameters, forces: Forces, key: LifeKey) -> Start {
  let random = uniforms(key, 0u);
  let more = uniforms(key, 1u);
  let level = unitCircle(body.azimuth);
  let rise = unitCircle(body.elevation);
  let miss = body.spread * (random.xz + random.yw - 1.0);
  let tipped = rise + miss.y * vec2f(-rise.y, rise.x);
  let direction = normalize(vec3f(tipped.x * level + miss.x * vec2f(-level.y, level.x), tipped.y));
  return Start(body.position, (body.speed + body.speedSpread * (more.x + more.y - 1.0)) * direction, NO_EXIT, false, 1.0);
}
