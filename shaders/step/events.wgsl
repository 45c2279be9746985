// The slow path, for a step that changed zone: finds the fate that it holds, if any, and interpolates its instant.
import package::common::arithmetic::zeroCrossing;
import package::common::bindings::{World, atStep};
import package::common::force_sample::{ForceSample, VelocityPredictor};
import package::common::particle::{FLYING, LANDED, ESCAPED, INVALID, hasFlag};
import package::common::verlet::meanAcceleration;
import package::common::zones::{Segment, ESCAPING, OUT_OF_RANGE};
import package::contact::impact::Impact;
import package::generated::forces::{sampleForces, surfaceLanding};
import package::step::escape::{escapeConditions, isUnbound};
import package::step::properties::forcesOn;
import package::step::types::{StepContext, StepResult, Outcome};

// What findOutcome needs to know of the step's end.
struct StepEnd {
  // The step count, this step included.
  stepsTaken: u32,
  forces: ForceSample,
  velocity: vec3f,
  // A held particle can neither land nor escape.
  held: bool,
}

fn findOutcome(context: StepContext, end: StepEnd, segment: Segment, result: StepResult) -> Outcome {
  var outcome = Outcome(FLYING, 1.0, segment.end, end.velocity, 0u);
  @if(fates)
  if (!end.held) {
    let world = atStep(context.world, end.stepsTaken - 1u);
    let start = segment.end - segment.shift;
    let forces = forcesOn(world, context.properties, start, VelocityPredictor(segment.shift * (1.0 / world.dt), 0.0));
    outcome = landingOrEscape(world, forces, end, segment);
    @if(colliders)
    if (result.impact.fraction <= select(1.0, outcome.fraction, outcome.fate == LANDED)) {
      outcome = impactOrEscape(world, forces, start, result.impact);
    }
    @if(events) outcome = package::formulas::events::withEvent(context, end, segment, outcome);
  }
  if (hasFlag(segment.endZone, OUT_OF_RANGE)) { outcome = Outcome(INVALID, 1.0, vec3f(), vec3f(), 0u); }
  return outcome;
}

// `world` and `forces` are those at the step's start.
fn landingOrEscape(world: World, forces: ForceSample, end: StepEnd, segment: Segment) -> Outcome {
  let start = segment.end - segment.shift;
  let startVelocity = outcomeAt(world, forces, start, segment.shift, FLYING, 0.0).velocity;
  let before = escapeConditions(world, start, startVelocity, forces);
  let after = escapeConditions(world, segment.end, end.velocity, end.forces);
  var fraction = escapeFraction(before, after);
  var fate = select(FLYING, ESCAPED, hasFlag(segment.endZone, ESCAPING));

  @if(surface) {
    let landing = surfaceLanding(world.forces, segment);
    fate = select(fate, LANDED, landing >= 0.0);
    fraction = select(fraction, landing, landing >= 0.0);
  }
  var outcome = outcomeAt(world, forces, start, segment.shift, fate, select(fraction, 1.0, fate == FLYING));
  // Without a fate the position must be the step's exact end, since crossings of the branch cut are counted from it.
  outcome.position = select(outcome.position, segment.end, fate == FLYING);
  return outcome;
}

// The fate of a particle that hits a collider. It lands there, unless it has escaped on the way.
fn impactOrEscape(world: World, forces: ForceSample, start: vec3f, impact: Impact) -> Outcome {
  let position = start + impact.shift;
  let velocity = impact.velocity * (1.0 / world.dt);
  let startVelocity = velocity - (impact.fraction * world.dt) * meanAcceleration(forces, impact.velocity, world.dt);
  let forcesThere = sampleForces(world.forces, position);
  let after = escapeConditions(world, position, velocity, forcesThere);
  let escapes = (after.x > 0.0) & (after.y > 0.0) & isUnbound(world, impact.velocity, forcesThere);
  let part = escapeFraction(escapeConditions(world, start, startVelocity, forces), after);
  if (escapes) { return Outcome(ESCAPED, part * impact.fraction, start + part * impact.shift, mix(startVelocity, velocity, part), 0u); }
  return Outcome(LANDED, impact.fraction, position, velocity, 0u);
}

// A particle escapes when the last of the three conditions comes true.
fn escapeFraction(before: vec3f, after: vec3f) -> f32 {
  return max(zeroCrossing(before.x, after.x), max(zeroCrossing(before.y, after.y), zeroCrossing(before.z, after.z)));
}

// The state at a fraction of a step that moves by `displacement` from `start`. displacement / dt is the velocity at
// mid-step. It is carried to that instant by the forces at the step's start, since those at its end may include the surface's reaction.
fn outcomeAt(world: World, forces: ForceSample, start: vec3f, displacement: vec3f, fate: u32, fraction: f32) -> Outcome {
  let midStep = displacement * (1.0 / world.dt);
  let velocity = midStep + ((fraction - 0.5) * world.dt) * meanAcceleration(forces, displacement, world.dt);
  return Outcome(fate, fraction, start + fraction * displacement, velocity, 0u);
}
