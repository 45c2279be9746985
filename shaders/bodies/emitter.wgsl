// Births that fill a shape. Their places follow a low-discrepancy sequence, and their velocities are random.
import package::bodies::initial_state::InitialState;
import package::common::angles::unitCircle;
import package::common::particle::NO_EXIT;
import package::common::random::{RandomKey, uniforms};
import package::generated::forces::Forces;
import package::step::schedule::Schedule;

// Indices into SHAPES in src/scene/bodies/emitter.ts. A point is a box without size.
const DISC = 0u;
const SPHERE = 2u;

struct Parameters {
  schedule: Schedule,
  @align(16) position: vec3f, // m
  shape: u32,
  halfSize: vec3f, // m
  speed: f32, // m/s
  // What each birth adds to its coordinates in the unit cube, in units of 2⁻³².
  strides: vec3u,
  speedSpread: f32,
  across: vec3f,
  // 1 − the cosine of the spread.
  versine: f32,
  up: vec3f,
  forward: vec3f,
}

// Takes the square of half side 1 to the unit disc, square by square, which keeps areas even and neighbours apart.
fn discFromSquare(square: vec2f) -> vec2f {
  let isWide = abs(square.x) > abs(square.y);
  let ordered = select(square.yx, square, isWide);
  let point = ordered.x * unitCircle(0.125 * ordered.y / select(ordered.x, 1.0, ordered.x == 0.0));
  return select(point.yx, point, isWide);
}

// Takes the cylinder of radius 1 and half height 1 to the unit ball, and keeps volumes even.
fn ballFromCylinder(disc: vec2f, height: f32) -> vec3f {
  let squares = vec2f(dot(disc, disc), height * height) + 1e-30;
  let ratio = min(squares.x, squares.y) / max(squares.x, squares.y);
  let side = vec3f(disc * sqrt(1.0 - ratio * (4.0 / 9.0)), height * (2.0 / 3.0));
  let cap = vec3f(disc * sqrt(2.0 / 3.0 - ratio * (1.0 / 9.0)), height * (1.0 - ratio * (1.0 / 3.0)));
  return select(side, cap, squares.y > squares.x);
}

fn initialState(body: Parameters, forces: Forces, key: RandomKey) -> InitialState {
  let first = vec3u(uniforms(RandomKey(key.seed, key.bodyIndex, 0u, 0u), 1u).xyz * 0x1p24f) << vec3u(8u);
  let units = first + (key.life * body.schedule.size + key.index) * body.strides;
  let cube = vec3f(units >> vec3u(8u)) * 0x1p-23f - 1.0;
  let disc = discFromSquare(cube.xy);
  var place = select(cube, ballFromCylinder(disc, cube.z), body.shape == SPHERE);
  place = select(place, disc.x * body.across + disc.y * body.up, body.shape == DISC);

  let random = uniforms(key, 0u);
  let versine = body.versine * random.x;
  let sideways = sqrt(versine * (2.0 - versine)) * unitCircle(random.y);
  let direction = sideways.x * body.across + sideways.y * body.up + (1.0 - versine) * body.forward;
  let speed = body.speed + body.speedSpread * (random.z + random.w - 1.0);
  return InitialState(body.position + body.halfSize * place, speed * direction, NO_EXIT, false, 1.0, vec3f());
}
