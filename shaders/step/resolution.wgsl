// Whether a step resolves the field that it moves through. src/simulation/accuracy/limits.ts explains the two limits.
import constants::{FINITE_RANGE, MAX_RATE_STEP_SQUARED, MAX_RANGE_FRACTION_SQUARED};
import package::common::force_sample::ForceSample;
import package::common::particle::{ACCURACY_BITS, STEP_TOO_LONG};

// STEP_TOO_LONG or 0, for a step that moves by `displacement` from where the forces were sampled.
fn resolutionBits(forces: ForceSample, displacement: vec3f, dt: f32) -> u32 {
  // Where no force has a mass, these two members are constants, and the compiler drops the whole test.
  let hasMass = (forces.fieldRate > 0.0) | (forces.inverseRangeSquared > 0.0);
  let tooLong = (forces.fieldRate * (dt * dt) > MAX_RATE_STEP_SQUARED)
    | (forces.inverseRangeSquared * dot(displacement, displacement) > MAX_RANGE_FRACTION_SQUARED);
  return select(0u, STEP_TOO_LONG, hasMass & tooLong);
}

// Only a particle whose start was undefined begins a step out of range. No shorter step would help it, so its flags are void.
fn voidAccuracyBits(maxDistanceSquared: f32) -> u32 {
  return select(0u, ACCURACY_BITS, bitcast<u32>(maxDistanceSquared) >= bitcast<u32>(f32(FINITE_RANGE * FINITE_RANGE)));
}
