// A particle is three 16-byte structs in three buffers, and a fourth if its body is restrained.
import package::common::angles::azimuthTurns;

struct Place {
  position: vec3f, // m
  status: u32,
}

struct Motion {
  // The last step's move in m. A stopped particle keeps its final velocity here instead, in m/s.
  displacement: vec3f,
  // The number of the current life. A stopped particle, which has had only one, keeps its last step here.
  // A linked particle has only one life, and keeps the bits of its lightness here: 0 while links cannot move it.
  counter: u32,
}

// The first life, up to its fate.
struct Record {
  fateTime: f32, // s
  farthestSquared: f32, // m²
  // Turns are laps + turnOffset, plus the present azimuth while flying; so a step only counts seam crossings.
  // A linked particle that has turned invalid keeps its last step in `laps`.
  laps: i32,
  turnOffset: f32,
  // A quaternion, and the angular velocity in rad/s. Unlike the rest, they are of the present life.
  @if(rolls) orientation: vec4f,
  @if(rolls) spin: vec3f,
  // The closest approach to the target so far, in m² and s.
  @if(aims) nearestSquared: f32,
  @if(aims) nearestTime: f32,
}

struct Anchor {
  position: vec3f, // m; where the tether is tied
  // Scales the body's inverse mass.
  lightness: f32,
}

struct Material {
  inverseMass: f32, // 1/kg
  elasticity: f32, // N/m
  radius: f32, // m
  // 1 − stepDamping and 1 − holdBack.
  keptByDamping: f32,
  keptByHoldBack: f32,
}

const FLYING = 0u;
const LANDED = 1u;
const ESCAPED = 2u;
const INVALID = 3u;

// The status word.
const FATE_BITS = 3u;
const STOPPED = 4u;
const UNBOUND = 8u;
const EXIT_SHIFT = 4u;
const EXIT_BITS = 0x70u;
const NO_EXIT = 4u;
// A collider corrected the last step.
const IN_CONTACT = 0x80u;
// Pinned, or in the user's hand. A free particle that is held also counts as stopped, but keeps its life.
const HELD = 0x100u;
// The link solver steps it.
const LINKED = 0x200u;
// A linked particle's zone, from one pass to the next.
const ZONE_SHIFT = 10u;
// It has the energy to leave the strip and the attractors, or a Sun's tide outweighs their pull.
const DETACHED = 0x2000u;
// The upper half of the f32 speed², which is enough to colour by.
const SPEED_BITS = 0xffff0000u;

fn turnsOf(place: Place, record: Record) -> f32 {
  let flying = (place.status & FATE_BITS) == FLYING;
  return f32(record.laps) + (record.turnOffset + select(0.0, azimuthTurns(place.position), flying));
}
