import package::field::Field;

struct Parameters {
  acceleration: vec3f, // m/s²
}

fn field(gravity: Parameters, position: vec3f) -> Field {
  return Field(gravity.acceleration, 0.0, 0.0, vec3f(), 0u);
}
