// One bit for each particle of the body, which is set for a pin.
@group(0) @binding(6) var<storage, read> pins: array<u32>;

// A particle's inverse mass scale: 0 for a pin, and otherwise 1.
fn pinScale(index: u32) -> f32 {
  return f32(1u - ((pins[index / 32u] >> (index % 32u)) & 1u));
}
