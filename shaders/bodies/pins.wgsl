// One bit for each particle of the body.
@group(0) @binding(6) var<storage, read> pins: array<u32>;

fn pinLightness(index: u32) -> f32 {
  return f32(1u - ((pins[index / 32u] >> (index % 32u)) & 1u));
}
