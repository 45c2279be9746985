// Everything within half a thickness of a Möbius band about the Z axis. `direction` holds its radius R, its half width W
// and that half thickness. The other symbols are those of docs/model.md.
import constants::{BAND_ITERATIONS, BAND_HOLLOW};
import package::contact::collider::Collider;
import package::contact::impact::timeToClose;

// The radius of a ball that fits every hollow, in m.
fn hollowOf(collider: Collider) -> f32 {
  return BAND_HOLLOW * (collider.direction.x - collider.direction.y);
}

// A point as seen from the band's straight line across at one azimuth.
struct Ruling {
  // The unit vectors along the centre circle, across the band (w) and normal to those two (n).
  axes: mat3x3f,
  // The offset from the line's nearest point, along those.
  offset: vec3f,
  // That point's place s along the line, and its distance from the Z axis.
  across: f32,
  radius: f32,
}

// `half` holds the cosine and the sine of half the azimuth.
fn rulingAt(collider: Collider, half: vec2f, position: vec3f) -> Ruling {
  let doubled = vec2f((half.x - half.y) * (half.x + half.y), 2.0 * half.x * half.y);
  // One round of Newton's method takes the rounding out of its length, which R would magnify.
  let outward = doubled * (1.5 - 0.5 * dot(doubled, doubled));
  let axes = mat3x3f(vec3f(-outward.y, outward.x, 0.0), vec3f(half.y * outward, half.x), vec3f(half.x * outward, -half.y));
  let fromCircle = (position - vec3f(collider.direction.x * outward, 0.0)) * axes;
  let across = clamp(fromCircle.y, -collider.direction.y, collider.direction.y);
  return Ruling(axes, fromCircle - vec3f(0.0, across, 0.0), across, collider.direction.x + across * half.y);
}

// Gives the outward unit normal, and in w the distance from the band's middle surface. From further than `near`, the torus
// that holds the band stands for it.
fn distanceFromMiddle(collider: Collider, position: vec3f, near: f32) -> vec4f {
  let axisDistance = length(position.xy);
  let outward = select(vec2f(1.0, 0.0), position.xy / axisDistance, axisDistance > 1e-18);
  let fromCircle = position - vec3f(collider.direction.x * outward, 0.0);
  let fromTorus = length(fromCircle) - collider.direction.y;
  if (fromTorus > near) { return vec4f(normalize(fromCircle), fromTorus); }

  // Newton's method finds the azimuth of the least distance, starting from the point's own.
  var half = normalize(select(vec2f(1.0 + outward.x, outward.y), vec2f(outward.y, 1.0 - outward.x), outward.x < 0.0));
  var ruling = rulingAt(collider, half, position);
  for (var iteration = 0u; iteration < BAND_ITERATIONS; iteration++) {
    let s = ruling.across;
    // The first two derivatives of the line's nearest point by the azimuth, and that of w.
    let tangent = vec3f(ruling.radius, 0.0, 0.5 * s);
    let bend = vec3f(s * half.x, -ruling.radius * half.y - 0.25 * s, -ruling.radius * half.x);
    let twist = select(0.0, dot(ruling.offset, vec3f(half.y, 0.0, 0.5)), ruling.offset.y == 0.0);
    let stretch = dot(tangent, tangent);
    let turn = dot(ruling.offset, tangent) / max(stretch - dot(ruling.offset, bend) - twist * twist, 0.25 * stretch);
    half = normalize(half + (0.5 * turn) * vec2f(-half.y, half.x));
    ruling = rulingAt(collider, half, position);
  }
  // What is left of the offset along the surface is rounding error, which would tilt the normal of a thin band.
  let normal = normalize(vec3f(-0.5 * ruling.across, 0.0, ruling.radius));
  let away = dot(ruling.offset, normal) * normal + vec3f(0.0, ruling.offset.y, 0.0);
  let distance = length(away);
  return vec4f(ruling.axes * select(normal, away / distance, distance > 1e-18), distance);
}

// A time within which a path cannot close a gap, in steps. The band stays behind a ball that touches it from outside, and
// is nowhere nearer than the gap.
fn timeToCloseOnBand(collider: Collider, normal: vec3f, gap: f32, velocity: vec3f, acceleration: vec3f) -> f32 {
  let speed = length(velocity) + length(acceleration);
  let bend = speed * speed / hollowOf(collider);
  return max(timeToClose(gap, dot(velocity, normal), dot(acceleration, normal) - bend), gap / (speed + 1e-18));
}
