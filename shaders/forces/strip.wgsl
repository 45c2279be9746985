// The geometry of the Möbius strip, in the notation of docs/model.md.
import package::common::angles::{cylindrical, branchCutCrossing};
import package::common::arithmetic::zeroCrossing;
import package::common::particle::hasFlag;
import package::common::zones::{Segment, NEGATIVE_X, BEHIND_SURFACE, ON_SURFACE};

struct Strip {
  radius: f32, // R, in m
  halfWidth: f32, // W, in m; also the radius of the torus around the strip
  contactHeight: f32, // m, in m; below this height a particle touches the ground
}

// Where a point lies relative to the strip. `offset` and `normal` lie in its meridian plane, as (outward, Z).
struct StripCoordinates {
  outward: vec2f, // e, the unit vector away from the Z axis
  offset: vec2f, // p − c, from the nearest point of the centre circle
  normal: vec2f, // n, which flips once a lap, on the azimuth's branch cut
  height: f32, // h, along n
}

fn locate(strip: Strip, position: vec3f) -> StripCoordinates {
  let planar = cylindrical(position);
  let offset = vec2f(planar.z - strip.radius, position.z);
  // (cos φ/2, sin φ/2) is parallel to (1 + cos φ, sin φ) and to (sin φ, 1 − cos φ). The longer one cannot cancel.
  let longer = planar.z + abs(planar.x);
  let scale = inverseSqrt((planar.z + planar.z) * longer);
  let halfAngle = select(vec2f(longer, -planar.y), vec2f(planar.y, -longer), position.x < 0.0);
  return StripCoordinates(planar.xy * (1.0 / planar.z), offset, halfAngle * scale, dot(offset, halfAngle) * scale);
}

// The fraction of a step at which the particle landed on the strip, or −1. It lands when it is both inside the torus
// and below the contact height, or when it has passed right through the strip.
fn stripLanding(strip: Strip, segment: Segment) -> f32 {
  let start = segment.end - segment.shift;
  let before = locate(strip, start);
  // Completing a lap changes the sign of h too, without crossing the strip.
  let lapped = branchCutCrossing(start, segment.end, hasFlag(segment.startZone, NEGATIVE_X)) != 0;
  let crossed = hasFlag(segment.endZone ^ segment.startZone, BEHIND_SURFACE) != lapped;
  let heightBefore = abs(before.height);
  let heightAfter = abs(locate(strip, segment.end).height) * select(1.0, -1.0, crossed);

  // The point that must be inside the torus is the step's end if that touches, and otherwise where h = 0.
  let touching = hasFlag(segment.endZone, ON_SURFACE);
  let tested = select(zeroCrossing(-heightBefore, -heightAfter), 1.0, touching);
  let withinWall = strip.halfWidth - length(locate(strip, start + tested * segment.shift).offset);

  let reachesGround = zeroCrossing(strip.contactHeight - heightBefore, strip.contactHeight - heightAfter);
  let entersTorus = tested * zeroCrossing(strip.halfWidth - length(before.offset), withinWall);
  let landed = !hasFlag(segment.startZone, ON_SURFACE) & (touching | (crossed & (withinWall >= 0.0)));
  return select(-1.0, max(reachesGround, entersTorus), landed);
}
