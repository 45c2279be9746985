// Particles in a disc, a ring or a shell, with speeds about the circular or the escape speed.
import package::bodies::initial_state::InitialState;
import package::common::angles::{unitCircle, fromMeridian};
import package::common::particle::NO_EXIT;
import package::common::random::{RandomKey, uniforms};
import package::generated::forces::{Forces, sampleForces};

const DISC = 0u;
const RING = 1u;
const CIRCULAR_SPEED = 0u;
const ESCAPE_SPEED = 1u;

// Lengths are in m and angles in turns.
struct Parameters {
  center: vec3f,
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
  // The azimuth is negative where it is drawn at random.
  azimuth: f32,
}

fn tilted(cloud: Parameters, vector: vec3f) -> vec3f {
  let tilt = unitCircle(cloud.tilt);
  return vec3f(vector.x, mat2x2f(tilt, vec2f(-tilt.y, tilt.x)) * vector.yz);
}

fn initialState(cloud: Parameters, forces: Forces, key: RandomKey) -> InitialState {
  let random = uniforms(key, 0u);
  let more = uniforms(key, 1u);
  let u = random.y;
  let v = random.z;

  // `point` and the unit vector `out` lie in the cloud's meridian plane, as (outward, Z).
  var point: vec2f;
  var out = vec2f(1.0, 0.0);
  var turns = random.x;
  if (cloud.arms > 0u) {
    turns = (f32(key.index % cloud.arms) + cloud.armWidth * (turns - 0.5) * random.w) / f32(cloud.arms);
  }
  turns = select(turns, cloud.azimuth, cloud.azimuth >= 0.0);
  if (cloud.shape == DISC) {
    let outward = 1.0 - sqrt(1.0 - u);
    point = vec2f(cloud.innerRadius + outward * (cloud.radius - cloud.innerRadius), cloud.thickness * (v - 0.5));
    turns += outward * cloud.armTwist;
  } else if (cloud.shape == RING) {
    point = vec2f(cloud.radius, 0.0) + 0.5 * cloud.thickness * sqrt(u) * unitCircle(v);
  } else {
    out = vec2f(2.0 * sqrt(v * (1.0 - v)), 2.0 * v - 1.0);
    point = (cloud.radius + cloud.thickness * (u - 0.5)) * out;
  }
  let radial = unitCircle(turns);

  let scatter = cloud.scatter * more.y * unitCircle(more.z);
  let heading = unitCircle(cloud.heading + scatter.x);
  let climb = unitCircle(cloud.climb + scatter.y);
  let east = vec3f(-radial.y, radial.x, 0.0);
  let north = vec2f(-out.y, out.x);
  let direction = climb.x * heading.x * east + fromMeridian(radial, climb.x * heading.y * north + climb.y * out);
  let lead = select(0.0, cloud.headStart * more.w, key.life == 0u);
  let offset = tilted(cloud, fromMeridian(radial, point) + lead * direction);
  // Adding a zero would turn −0 into 0, and so change the state's hash.
  let position = select(offset + cloud.center, offset, cloud.center == vec3f());

  let sample = sampleForces(forces, position);
  var unitSquared = 1.0;
  if (cloud.speedUnit == CIRCULAR_SPEED) {
    unitSquared = abs(dot(sample.attraction, offset));
  } else if (cloud.speedUnit == ESCAPE_SPEED) {
    unitSquared = 2.0 * abs(sample.potential);
  }
  let speed = (cloud.speed + cloud.speedSpread * (2.0 * more.x - 1.0)) * sqrt(unitSquared);
  return InitialState(position, speed * tilted(cloud, direction), NO_EXIT, false, 1.0, vec3f());
}
