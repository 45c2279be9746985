import package::common::angles::offAxis;

struct Strip {
  radius: f32, // R, m
  halfWidth: f32, // W, m
  contactHeight: f32, // m, in m
}

// Where a point lies relative to the strip. Two-component vectors lie in its meridian plane: (outward, Z).
struct StripPlace {
  outward: vec2f, // e
  offset: vec2f, // p − c
  normal: vec2f, // n, which flips on the −Y half-plane
  height: f32, // h
}

fn locate(strip: Strip, position: vec3f) -> StripPlace {
  let flat = offAxis(position);
  let offset = vec2f(flat.z - strip.radius, position.z);
  // (cos φ/2, sin φ/2) is parallel to (1 + cos φ, sin φ) and to (sin φ, 1 − cos φ). Take the longer.
  let long = flat.z + abs(flat.x);
  let scale = inverseSqrt((flat.z + flat.z) * long);
  let half = select(vec2f(long, -flat.y), vec2f(flat.y, -long), position.x < 0.0);
  return StripPlace(flat.xy * (1.0 / flat.z), offset, half * scale, dot(offset, half) * scale);
}

fn fromMeridian(outward: vec2f, vector: vec2f) -> vec3f {
  return vec3f(vector.x * outward, vector.y);
}
