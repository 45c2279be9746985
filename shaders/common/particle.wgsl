// How a particle is stored: as three 16-byte structs in three buffers, and a fourth if its body is restrained
// (that is, if it may have a tether, per-step damping or a mass of its own). The host reads these layouts from here.
//
// A life lasts from a particle's start until it lands, escapes or turns invalid, which is its fate. A particle that
// respawns then begins another life, but keeps the fate of its first.
// An exit is the manner in which a player left the strip's edge, such as a running jump.

// Drawing reads this struct alone.
struct PositionStatus {
  position: vec3f, // m
  status: u32,
}

struct Motion {
  // The last step's move in m, which Verlet keeps in place of a velocity. A stopped particle keeps its final
  // velocity here instead, in m/s.
  displacement: vec3f,
  // A union, to keep the struct at 16 bytes. A linked particle has its f32 inverse mass scale here, which is 0 while
  // links cannot move it. A free one has the number of its life or, once a fate has stopped it, its step count.
  // An emitter's always has the number of its life.
  payload: u32,
}

// What a particle records of its first life, up to its fate. step/records.wgsl keeps it up to date.
struct Record {
  fateTime: f32, // s
  maxDistanceSquared: f32, // m², from the origin
  // The turns about Z are windings + turnOffset, plus the present azimuth while flying. So a step need only count
  // crossings of the azimuth's branch cut. A linked particle that is invalid keeps its step count in `windings`.
  windings: i32,
  turnOffset: f32,
  // The scene's event that was the fate, counted from 1, or 0.
  @if(events) event: u32,
  // A bit for each broken link that this particle keeps (see constraints/breakage.wgsl).
  @if(tears) brokenLinks: u32,
  // The body's optional columns (see accumulators/step.wgsl). Unlike the rest, they belong to the present life.
  @if(accumulates) accumulated: package::generated::columns::Accumulated,
  // In extended precision, the low parts of the position and the displacement (see compensated.wgsl). They too belong
  // to the present life. They are kept here because a linked particle's kernels have no binding left.
  @if(compensated) positionLow: vec3f,
  @if(compensated) displacementLow: vec3f,
  // With the direct solver: what the coming step adds to the displacement in m, the status bits that it will set, and
  // the collider in its way (see contact/obstacle.wgsl). They follow from the rest of the state, so no checkpoint has them.
  @if(direct) kick: vec3f,
  @if(direct) nextStatus: u32,
  @if(direct && colliders) obstacle: vec4f,
  // The closest approach so far to the target of an aimed shot: the squared distance in m², and the time in s.
  @if(aims) closestSquared: f32,
  @if(aims) closestTime: f32,
  // An adaptive flight's time and its last choice, in steps of dt: the length of a step, the length of all its steps
  // together, and what the field allowed. Then the least energy that step/adaptive/depth.wgsl has seen, in m²/s².
  @if(adaptive) time: package::common::force_sample::Instant,
  @if(adaptive) stepLength: f32,
  @if(adaptive) span: f32,
  @if(adaptive) allowedLength: f32,
  @if(adaptive) leastEnergy: f32,
}

struct Anchor {
  position: vec3f, // m; where the tether is tied
  // The particle's inverse mass over its body's.
  inverseMassScale: f32,
}

// The start of a particle of a body that lists them.
struct ListedStart {
  position: vec3f, // m
  // It is 0 for a pin.
  inverseMassScale: f32,
  velocity: vec3f, // m/s
  // It is 1 if the particle has a link.
  linked: u32,
  @if(compensated) positionLow: vec3f,
}

// What all particles of a body share.
struct Material {
  inverseMass: f32, // 1/kg
  elasticity: f32, // N/m, of the tether
  radius: f32, // m
  // The factors 1 − stepDamping and 1 − holdBack, by which a step scales the displacement before and after the forces.
  dampingFactor: f32,
  holdBackFactor: f32,
  // 1 − dampingFactor × holdBackFactor, with the digits that this subtraction would lose in f32.
  lostFraction: f32,
}

// The fates.
const FLYING = 0u;
const LANDED = 1u;
const ESCAPED = 2u;
const INVALID = 3u;

// The bits of the status word.
const FATE_BITS = 3u;
// The particle takes no more steps.
const STOPPED = 4u;
// The particle has the energy to escape.
const UNBOUND = 8u;
const EXIT_SHIFT = 4u;
const EXIT_BITS = 0x70u;
const NO_EXIT = 4u;
// An emitter's particle that awaits its birth has all these bits. No exit has that number. It passes for an invalid
// particle, so whatever steps, draws or grabs particles leaves it out at no further cost.
const ABSENT = INVALID | STOPPED | EXIT_BITS;
// A collider corrected the last step.
const IN_CONTACT = 0x80u;
// The particle is pinned or grabbed. A free particle that is held also counts as stopped, but keeps its life number.
const HELD = 0x100u;
// The particle has a link, so the constraint kernels step it.
const LINKED = 0x200u;
// A linked particle keeps its zone (see zones.wgsl) from this bit on, between passes.
const ZONE_SHIFT = 10u;
// A free particle has no zone there. It has this bit between the two kernels of a batch, if the first could not step it.
const DEFERRED = 0x400u;
// The particle has the energy to leave the frame's own masses, or an external tide outweighs their pull.
const DETACHED = 0x2000u;
// These two say that the particle's result is in doubt (see src/simulation/accuracy/limits.ts). Only a reset clears them.
const STEP_TOO_LONG = 0x4000u;
const ROUNDING_LOSS = 0x8000u;
const ACCURACY_BITS = STEP_TOO_LONG | ROUNDING_LOSS;
// The upper half of the f32 speed², which is enough to colour by.
const SPEED_BITS = 0xffff0000u;
// A copy from formulas/paint.wgsl has its colour's channel times this in those bits.
const CHANNEL_UNIT = 0x1p28f;

fn hasFlag(status: u32, flag: u32) -> bool {
  return (status & flag) != 0u;
}

fn isAbsent(status: u32) -> bool {
  return (status & ABSENT) == ABSENT;
}

fn isFlying(status: u32) -> bool {
  return (status & FATE_BITS) == FLYING;
}
