// An angle that grows steadily with time. src/scene/forces/rotation.ts fills it in.
import package::common::force_sample::Instant;

struct Rotation {
  // The angle per step, in units of 2⁻³² turn: the upper 16 bits, the lower 16, and the fraction.
  turnPerStep: vec3f,
  // The same in turns, whole ones included.
  stepTurns: f32,
  // The angle when dt last changed, in turns.
  firstTurn: f32,
}

// Whole turns overflow away, so the angle is as exact after a billion steps as after one.
fn turnsAfter(rotation: Rotation, time: Instant) -> f32 {
  let steps = time.steps;
  let whole = (u32(rotation.turnPerStep.x) << 16u) | u32(rotation.turnPerStep.y);
  let turns = rotation.firstTurn + f32(bitcast<i32>(steps * whole + u32(f32(steps) * rotation.turnPerStep.z))) * 0x1p-32f;
  @if(adaptive || events || observes) return turns + time.fraction * rotation.stepTurns;
  @else return turns;
}
