// Where and how fast a cloud's particles, or the middles of ropes, start.
import package::bodies::initial_state::Start;
import package::common::angles::unitCircle;
import package::common::particle::NO_EXIT;
import package::common::random::{LifeKey, uniforms};
import package::scene::{Forces, fieldAt};
import package::forces::strip::fromMeridian;

const DISC = 0u;
const RING = 1u;
const CIRCULAR_SPEED = 0u;
const ESCAPE_SPEED = 1u;

// Lengths are in m and angles in turns.
struct Parameters {
  shape: u32,
  speedUnit: u32,
  speed: f32,
  speedSpread: f32,
  radius: f32,
  innerRadius: f32,
  thickness: f32,
  tilt: f32,
  heading: f32,
  climb: f32,
  scatter: f32,
  arms: u32,
  armWidth: f32,
  armTwist: f32,
  headStart: f32,
  // Negative where it is drawn at random.
  azimuth: f32,
}

fn tilted(cloud: Parameters, vector: vec3f) -> vec3f {
  let tilt = unitCircle(cloud.tilt);
  return vec3f(vector.x, mat2x2f(tilt, vec2f(-tilt.y, tilt.x)) * vector.yz);
}

fn start(cloud: Parameters, forces: Forces, key: LifeKey) -> Start {
  let random = uniforms(key, 0u);
  let more = uniforms(key, 1u);
  let u = random.y;
  let v = random.z;

  // In the cloud's meridian plane.
  var place: vec2f;
  var out = vec2f(1.0, 0.0);
  var turns = random.x;
  if (cloud.arms > 0u) {
    turns = (f32(key.index % cloud.arms) + cloud.armWidth * (turns - 0.5) * random.w) / f32(cloud.arms);
  }
  turns = select(turns, cloud.azimuth, cloud.azimuth >= 0.0);
  if (cloud.shape == DISC) {
    let outward = 1.0 - sqrt(1.0 - u);
    place = vec2f(cloud.innerRadius + outward * (cloud.radius - cloud.innerRadius), cloud.thickness * (v - 0.5));
    turns += outward * cloud.armTwist;
  } else if (cloud.shape == RING) {
    place = vec2f(cloud.radius, 0.0) + 0.5 * cloud.thickness * sqrt(u) * unitCircle(v);
  } else {
    out = vec2f(2.0 * sqrt(v * (1.0 - v)), 2.0 * v - 1.0);
    place = (cloud.radius + cloud.thickness * (u - 0.5)) * out;
  }
  let level = unitCircle(turns);

  let scatter = cloud.scatter * more.y * unitCircle(more.z);
  let heading = unitCircle(cloud.heading + scatter.x);
  let climb = unitCircle(cloud.climb + scatter.y);
  let east = vec3f(-level.y, level.x, 0.0);
  let north = vec2f(-out.y, out.x);
  let direction = climb.x * heading.x * east + fromMeridian(level, climb.x * heading.y * north + climb.y * out);
  let lead = select(0.0, cloud.headStart * more.w, key.life == 0u);
  let position = tilted(cloud, fromMeridian(level, place) + lead * direction);

  let field = fieldAt(forces, position);
  var unitSquared = 1.0;
  if (cloud.speedUnit == CIRCULAR_SPEED) {
    unitSquared = abs(dot(field.attraction, position));
  } else if (cloud.speedUnit == ESCAPE_SPEED) {
    unitSquared = 2.0 * abs(field.potential);
  }
  let speed = (cloud.speed + cloud.speedSpread * (2.0 * more.x - 1.0)) * sqrt(unitSquared);
  return Start(position, speed * tilted(cloud, direction), NO_EXIT, false, 1.0);
}
