// min, max and float-to-integer conversion must handle NaN, which costs SwiftShader some 35 instructions
// each. These forms are for finite numbers, and take a GPU two instructions at most.

fn positivePart(value: f32) -> f32 {
  return 0.5 * (value + abs(value));
}

// The nearest integer, for |value| < 2²²: adding 1.5 × 2²³ leaves it in the mantissa.
fn nearestWhole(value: f32) -> i32 {
  return bitcast<i32>(value + 12582912.0) - 0x4b400000;
}
