// min, max and float-to-integer conversion must handle NaN, which costs SwiftShader some 35 instructions
// each. These forms are for finite numbers, and take a GPU two instructions at most.

fn positivePart(value: f32) -> f32 {
  return 0.5 * (value + abs(value));
}

// The nearest integer, for |value| < 2²²: adding 1.5 × 2²³ leaves it in the mantissa. That is for SwiftShader
// alone, since other compilers merge the constant with a caller's, which loses the caller's fraction.
fn nearestWhole(value: f32) -> i32 {
  @if(sharesBranches) return bitcast<i32>(value + 12582912.0) - 0x4b400000;
  @else return i32(round(value));
}
