import constants::ATTRACTORS_ENTRIES;
import package::common::field::Field;

struct Attractor {
  position: vec3f, // m
  gm: f32, // m³/s²
  softeningSquared: f32, // m²
}

struct Parameters {
  all: array<Attractor, ATTRACTORS_ENTRIES>,
}

fn field(attractors: Parameters, position: vec3f, steps: u32) -> Field {
  var result: Field;
  for (var index = 0u; index < ATTRACTORS_ENTRIES; index++) {
    let attractor = attractors.all[index];
    let offset = attractor.position - position;
    let inverseRange = inverseSqrt(dot(offset, offset) + attractor.softeningSquared + 1e-12);
    let well = attractor.gm * inverseRange;
    result.push += offset * (well * inverseRange * inverseRange);
    result.potential -= well;
  }
  result.attraction = result.push;
  return result;
}
