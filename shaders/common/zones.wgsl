// A zone is a bit mask that says on which side of each boundary a particle is. Every step works it out, which is
// cheap. Only a step that changes it may hold an event, and takes the slow path that finds out which and when.

// x < 0. A change may be a crossing of the azimuth's branch cut, which counts toward the particle's turns.
const NEGATIVE_X = 1u;
// The force that has a surface sets these two: for the back of the surface, and for contact with it.
const BEHIND_SURFACE = 2u;
const ON_SURFACE = 4u;
// The particle meets every condition for escape.
const ESCAPING = 8u;
// The particle is too far out for f32, or not finite.
const OUT_OF_RANGE = 16u;
// The last step reached a collider from outside.
const HIT_COLLIDER = 32u;
// The first of the scene's events whose condition holds, counted from 1.
const EVENT_SHIFT = 8u;
const EVENT_BITS = 0x1f00u;
// The formula of a Poincaré section is at least 0.
const ABOVE_SECTION = 0x2000u;

// Only these bits are kept for the next step to compare with. The others count as a change whenever they are set.
@if(section) const REMEMBERED_ZONES = NEGATIVE_X | BEHIND_SURFACE | ON_SURFACE | ABOVE_SECTION;
@else const REMEMBERED_ZONES = NEGATIVE_X | BEHIND_SURFACE | ON_SURFACE;
const ALL_ZONES = REMEMBERED_ZONES | ESCAPING | OUT_OF_RANGE | HIT_COLLIDER | EVENT_BITS;

// The path of a step that changed zone. Go by its zones and not by its coordinates: the start is recovered by
// subtraction, and rounding could put it on the wrong side of a boundary.
struct Segment {
  end: vec3f,
  // The move from the start to the end.
  shift: vec3f,
  startZone: u32,
  endZone: u32,
}
