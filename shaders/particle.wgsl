// A particle is three 16-byte structs in three buffers. Drawing reads only the first.

struct Place {
  position: vec3f, // m
  status: u32,
}

struct Motion {
  // The last step's move in m. A stopped particle keeps its final velocity here instead, in m/s.
  displacement: vec3f,
  // The number of the current life. A stopped particle, which has had only one, keeps its last step here.
  counter: u32,
}

// The first life, up to its fate.
struct Record {
  fateTime: f32, // s
  farthestSquared: f32, // m²
  // Turns are laps + turnOffset, plus the present azimuth while flying; so a step only counts seam crossings.
  laps: i32,
  turnOffset: f32,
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
// The upper half of the f32 speed², which is enough to colour by.
const SPEED_BITS = 0xffff0000u;
