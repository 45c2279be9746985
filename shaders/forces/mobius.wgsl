import package::field::{Field, BELOW, TOUCHING};
import package::strip::{Strip, locate, fromMeridian};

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

// h is uncertain by about 4 ULP of the radius. Within that it counts as 0, so a point put on h = 0 has no side.
const ROUNDING_OF_HEIGHT = 4.0 / 8388608.0;

// Branch-free: neighbouring particles are seldom in the same region.
fn field(mobius: Parameters, position: vec3f) -> Field {
  let strip = mobius.strip;
  let place = locate(strip, position);
  let height = abs(place.height);
  let below = place.height < 0.0;
  let up = place.normal * select(0.0, select(1.0, -1.0, below), height > ROUNDING_OF_HEIGHT * strip.radius);

  let toTarget = mobius.targetHeight * up - place.offset;
  let rangeSquared = dot(toTarget, toTarget);
  let inverseRange = inverseSqrt(max(rangeSquared, 1e-12));
  let well = mobius.gm * inverseRange;
  let attraction = toTarget * (well * inverseRange * inverseRange + mobius.hookeRate);

  let inside = dot(place.offset, place.offset) <= strip.halfWidth * strip.halfWidth;
  let depth = strip.contactHeight - height;
  let touching = inside & (depth > 0.0);
  let surface = up * (mobius.groundRate * max(depth, 0.0) - mobius.surfaceGravity);
  let fade = select(1.0 - height * mobius.inverseHalfWidth, 1.0, touching);
  let fadeSquared = fade * fade;

  return Field(
    fromMeridian(place.outward, select(attraction, surface, inside)),
    select(0.0, mobius.surfaceDrag * fadeSquared * fadeSquared, inside),
    0.5 * mobius.hookeRate * rangeSquared - well,
    fromMeridian(place.outward, attraction),
    select(0u, BELOW, below) | select(0u, TOUCHING, touching),
  );
}
