import package::common::arithmetic::nearestInteger;

// A pixel packs into one i32, with 8 bits each for premultiplied red, green and blue, and 7 for alpha.
// Masking and scaling is cheaper than unpack4x8unorm on a software adapter.
const LEVELS = vec4f(255.0, 255.0, 255.0, 127.0);
const BYTE_FACTORS = vec4i(0x1, 0x100, 0x10000, 0x1000000);

fn packPixel(colour: vec4f) -> i32 {
  let levels = colour * LEVELS;
  return dot(vec4i(nearestInteger(levels.r), nearestInteger(levels.g), nearestInteger(levels.b), nearestInteger(levels.a)), BYTE_FACTORS);
}

fn unpackPixel(word: i32) -> vec4f {
  return vec4f(vec4i(word) & (vec4i(LEVELS) * BYTE_FACTORS)) * (1.0 / (LEVELS * vec4f(BYTE_FACTORS)));
}
