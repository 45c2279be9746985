// Chooses the length of an adaptive flight's next step. Lengths and times are in steps of the scene's dt.
// docs/model.md gives the rules, and src/cpu/step/adaptive/step-length.ts is the CPU's twin.
import constants::{MAX_STEP_LENGTH, STEPS_PER_CHOICE, DRAG_RATE_WEIGHT, TRAPEZOIDAL_DRAG, APPROACH_FRACTION, FINAL_APPROACH, CENTRING_SLACK};
import package::common::arithmetic::{greater, lesser};
import package::common::bindings::World;
import package::common::force_sample::ForceSample;
import package::common::particle::{Material, Record};
import package::common::step_limit::{Heading, StepLimit, stricter, timeToSphere};
import package::generated::forces::stepLimitOfForces;

struct StepChoice {
  length: f32,
  // The number of such steps to take.
  count: u32,
  // The length that the smooth field allows here. The next choice extrapolates from it.
  allowed: f32,
}

// The limits other than those of close passes and colliders.
fn limitAhead(world: World, material: Material, forces: ForceSample, heading: Heading) -> StepLimit {
  // The records take a step as straight, so its sag must be small against the distance that they measure.
  var rangeSquared = dot(heading.position, heading.position);
  @if(aims) {
    let toTarget = package::ensemble::arguments::args.targetPosition - heading.position;
    rangeSquared = lesser(rangeSquared, dot(toTarget, toTarget));
  }
  let dragRate = DRAG_RATE_WEIGHT * forces.dragRate;
  var rateSquared = heading.acceleration * inverseSqrt(rangeSquared + 1e-30) + dragRate * dragRate;
  @if(fluidDrag) rateSquared += forces.quadraticDrag * heading.acceleration;
  @if(restrained) rateSquared += material.elasticity * material.inverseMass;
  // An event's condition may come true anywhere.
  @if(events) let toFate = 0.0;
  @else let toFate = timeToSphere(heading.position, world.escapeRadiusSquared, heading.velocity, heading.acceleration);
  return stricter(StepLimit(rateSquared, toFate), stepLimitOfForces(world.forces, heading));
}

// `last` has the choice before. No close pass gets a step under `shortest`, and the flight ends in `timeLeft`.
fn chooseStep(world: World, forces: ForceSample, heading: Heading, limit: StepLimit, last: Record, shortest: f32, timeLeft: f32) -> StepChoice {
  let inverseDt = 1.0 / world.dt;
  let scale = world.stepAccuracy * inverseDt;
  let passRateSquared = forces.fieldRate + dot(heading.velocity, heading.velocity) * forces.inverseRangeSquared + 1e-36;
  let crossing = greater(shortest, lesser(1.0, scale * inverseSqrt(passRateSquared)));
  let allowed = greater(crossing, lesser(MAX_STEP_LENGTH, scale * inverseSqrt(passRateSquared + limit.rateSquared)));

  // Steps take what their midpoint allows, which makes them symmetric in time, so that an orbit's energy does not drift.
  let slope = select((allowed - last.allowedLength) / last.span, 0.0, last.allowedLength == 0.0);
  let growth = allowed * greater(-world.stepAccuracy, lesser(0.5 * slope, world.stepAccuracy));
  let repeated = allowed + f32(STEPS_PER_CHOICE) * growth;

  // The approach ends half a step before a jump, since Verlet integrates a jump at mid-step without error.
  let ahead = limit.timeToJump * inverseDt - 0.5 * crossing;
  let approach = greater(APPROACH_FRACTION * ahead, lesser(ahead, FINAL_APPROACH * crossing));
  let crosses = (ahead < CENTRING_SLACK * crossing) | (forces.dragRate * world.dt > TRAPEZOIDAL_DRAG);
  let room = lesser(select(approach, crossing, crosses), timeLeft);
  // A fate is looked for only between two choices, and beyond the escape radius any step may hold one.
  let repeats = !crosses & (f32(STEPS_PER_CHOICE) * repeated <= room) & (dot(heading.position, heading.position) < world.escapeRadiusSquared);
  return StepChoice(select(lesser(allowed + growth, room), repeated, repeats), select(1u, STEPS_PER_CHOICE, repeats), allowed);
}
