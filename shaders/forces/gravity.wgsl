import package::common::field::Field;

struct Parameters {
  acceleration: vec3f, // m/s²
}

fn field(gravity: Parameters, position: vec3f, steps: u32) -> Field {
  var result: Field;
  result.push = gravity.acceleration;
  return result;
}
