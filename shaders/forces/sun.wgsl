import package::common::angles::unitCircle;
import package::common::field::Field;

struct Parameters {
  // In units of 2⁻³² turn: the upper 16 bits, the lower 16, and the fraction.
  turnPerStep: vec3f,
  // When dt last changed.
  firstTurn: f32,
  gm: f32, // m³/s²
  distance: f32, // m
  // About the barycentre, in m/s.
  stripSpeed: f32,
}

// Whole turns overflow away, so the angle is as exact after a billion steps as after one.
fn turnsAfter(sun: Parameters, steps: u32) -> f32 {
  let whole = (u32(sun.turnPerStep.x) << 16u) | u32(sun.turnPerStep.y);
  return sun.firstTurn + f32(bitcast<i32>(steps * whole + u32(f32(steps) * sun.turnPerStep.z))) * 0x1p-32f;
}

fn field(sun: Parameters, position: vec3f, steps: u32) -> Field {
  let toward = vec3f(unitCircle(turnsAfter(sun, steps)), 0.0);
  let place = position * (1.0 / sun.distance);
  let rangeSquared = dot(toward - place, toward - place) + 1e-18;
  let inverseRange = inverseSqrt(rangeSquared);
  // The pull and the frame's fall all but cancel near the strip. This is range³ − 1 without that subtraction (Battin 1987).
  let excess = dot(place, place - 2.0 * toward);
  let growth = excess / (1.0 + rangeSquared * rangeSquared * inverseRange) * (3.0 + excess * (3.0 + excess));
  let well = sun.gm / sun.distance * inverseRange;

  var result: Field;
  result.push = (place + growth * toward) * (-well / sun.distance * inverseRange * inverseRange);
  result.outerPush = result.push;
  result.outerPotential = -well;
  result.frameVelocity = sun.stripSpeed * vec3f(toward.y, -toward.x, 0.0);
  return result;
}
