// The derivatives of the Möbius field, and its jumps: at h = 0, at the torus wall and at the top of the ground.
import package::common::angles::{cylindrical, fromMeridian};
import package::common::arithmetic::positivePart;
import package::common::force_sample::Instant;
import package::forces::mobius::{Parameters, ROUNDING_OF_HEIGHT};
import package::forces::strip::{StripCoordinates, locate};
import package::lyapunov::linearisation::{Jacobian, Chord, Crossing, diagonal, outer, crossingOf, firstOf};

fn jacobian(mobius: Parameters, position: vec3f, velocity: vec3f, inverseMass: f32, time: Instant) -> Jacobian {
  let strip = mobius.strip;
  let point = locate(strip, position);
  let side = select(1.0, -1.0, point.height < 0.0);
  let up = point.normal * side;
  let tangent = vec3f(-point.outward.y, point.outward.x, 0.0);
  let azimuthGradient = tangent / cylindrical(position).z;
  let upTurning = fromMeridian(point.outward, turningOf(up));

  // Outside the torus the acceleration is rate × toTarget.
  let inMeridian = mobius.targetHeight * up - point.offset;
  let toTarget = fromMeridian(point.outward, inMeridian);
  let toTargetSlopes = outer(tangent, tangent) - diagonal(1.0) + outer(mobius.targetHeight * upTurning + inMeridian.x * tangent, azimuthGradient);
  let inverseRangeSquared = 1.0 / (dot(inMeridian, inMeridian) + 1e-12);
  let newton = mobius.gm * inverseRangeSquared * sqrt(inverseRangeSquared);
  let outside = toTargetSlopes * (newton + mobius.hookeRate) + outer(toTarget * (-3.0 * newton * inverseRangeSquared), toTarget * toTargetSlopes);

  // Inside it is surface × up − dragRate × velocity.
  let depth = strip.contactHeight - abs(point.height);
  let airborne = step(depth, 0.0);
  let surface = mobius.groundRate * positivePart(depth) - mobius.surfaceGravity;
  let fade = 1.0 - airborne * abs(point.height) * mobius.inverseHalfWidth;
  let byHeight = fromMeridian(point.outward, up) * (mobius.groundRate * (airborne - 1.0))
    + velocity * (4.0 * airborne * mobius.surfaceDrag * fade * fade * fade * mobius.inverseHalfWidth);
  let within = outer(surface * (upTurning + up.x * tangent), azimuthGradient) + outer(byHeight, side * heightOf(point, position).xyz);

  let inside = step(dot(point.offset, point.offset), strip.halfWidth * strip.halfWidth);
  let fadeSquared = inside * fade * fade;
  return Jacobian(within * inside + outside * (1.0 - inside), diagonal(-mobius.surfaceDrag * fadeSquared * fadeSquared));
}

// The derivative of the normal by the azimuth, within the meridian plane.
fn turningOf(normal: vec2f) -> vec2f {
  return 0.5 * vec2f(normal.y, -normal.x);
}

// The gradient of h, and h.
fn heightOf(point: StripCoordinates, position: vec3f) -> vec4f {
  let along = dot(point.offset, turningOf(point.normal)) / cylindrical(position).z;
  return vec4f(fromMeridian(point.outward, point.normal) + along * vec3f(-point.outward.y, point.outward.x, 0.0), point.height);
}

// The gradient of W² − |p − c|², and its value.
fn wallOf(point: StripCoordinates, halfWidth: f32) -> vec4f {
  return vec4f(-2.0 * fromMeridian(point.outward, point.offset), halfWidth * halfWidth - dot(point.offset, point.offset));
}

fn crossing(mobius: Parameters, chord: Chord) -> Crossing {
  let strip = mobius.strip;
  let before = locate(strip, chord.start);
  let after = locate(strip, chord.end);
  let startHeight = heightOf(before, chord.start);
  // The normal flips once a lap, which changes the sign of h but not the field.
  let endHeight = heightOf(after, chord.end) * select(1.0, -1.0, dot(before.normal, after.normal) < 0.0);
  let ground = vec4f(0.0, 0.0, 0.0, select(strip.contactHeight, -strip.contactHeight, startHeight.w < 0.0));
  // The field counts a thin layer as h = 0, so a step that ends in it makes half of the jump, and a later one the rest.
  let layer = vec4f(0.0, 0.0, 0.0, ROUNDING_OF_HEIGHT * strip.radius);
  let middle = firstOf(crossingOf(startHeight - layer, endHeight - layer), crossingOf(startHeight + layer, endHeight + layer));
  let wall = crossingOf(wallOf(before, strip.halfWidth), wallOf(after, strip.halfWidth));
  return firstOf(wall, firstOf(middle, crossingOf(startHeight - ground, endHeight - ground)));
}
