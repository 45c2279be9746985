import package::common::arithmetic::positivePart;
import package::common::field::{Field, BELOW, TOUCHING};
import package::forces::strip::{Strip, locate, fromMeridian};

struct Parameters {
  strip: Strip,
  @align(16) gm: f32, // m³/s²; 0 under Hooke's law
  hookeRate: f32, // 1/s²; 0 under Newton's law
  targetHeight: f32, // m
  surfaceGravity: f32, // m/s²
  groundRate: f32, // 1/s²
  surfaceDrag: f32, // 1/s
  inverseHalfWidth: f32, // 1/m
}

// h is uncertain by up to 6 ULP of the radius. Within that it counts as 0, so a point put on h = 0 has no side.
const ROUNDING_OF_HEIGHT = 6.0 / 8388608.0;

// Branch-free: neighbouring particles are seldom in the same region.
fn field(mobius: Parameters, position: vec3f, steps: u32) -> Field {
  let strip = mobius.strip;
  let place = locate(strip, position);
  let height = abs(place.height);
  let roundingOfHeight = ROUNDING_OF_HEIGHT * strip.radius;
  let up = place.normal * (step(roundingOfHeight, place.height) - step(roundingOfHeight, -place.height));

  let toTarget = mobius.targetHeight * up - place.offset;
  // |T − p|² by the cosine rule, which need not wait for toTarget: the chain of roots is what a step costs.
  let offsetSquared = dot(place.offset, place.offset);
  let lift = mobius.targetHeight * step(roundingOfHeight, height);
  let rangeSquared = abs(offsetSquared + lift * (mobius.targetHeight - 2.0 * height)) + 1e-12;
  let inverseRange = inverseSqrt(rangeSquared);

  // 1 inside the torus, else 0.
  let inside = step(offsetSquared, strip.halfWidth * strip.halfWidth);
  let depth = strip.contactHeight - height;
  let surface = inside * (mobius.groundRate * positivePart(depth) - mobius.surfaceGravity);
  let fade = 1.0 - inside * step(depth, 0.0) * height * mobius.inverseHalfWidth;
  let fadeSquared = fade * fade;
  let dragRate = inside * mobius.surfaceDrag * fadeSquared * fadeSquared;
  let zone = select(0u, BELOW, place.height < 0.0) | select(0u, TOUCHING, inside * depth > 0.0);

  let well = mobius.gm * inverseRange;
  let rate = well * (inverseRange * inverseRange) + mobius.hookeRate;
  var result: Field;
  result.push = rate * fromMeridian(place.outward, toTarget * (1.0 - inside)) + fromMeridian(place.outward, up * surface);
  result.dragRate = dragRate;
  result.potential = 0.5 * mobius.hookeRate * rangeSquared - well;
  result.attraction = fromMeridian(place.outward, toTarget * rate);
  result.zone = zone;
  result.ground = fromMeridian(place.outward, up * select(0.0, 1.0, inside * depth > 0.0));
  return result;
}
