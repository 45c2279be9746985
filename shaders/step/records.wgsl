// Keeps a particle's Record up to date. src/cpu/step/records.ts is the CPU's twin.
import package::accumulators::step::StepSample;
import package::common::angles::{azimuthTurns, branchCutCrossing};
import package::common::bindings::World;
import package::common::particle::{PositionStatus, Record, FLYING, hasFlag, isFlying};
import package::common::zones::{Segment, NEGATIVE_X};
import package::generated::accumulators::{restartAccumulators, updateAccumulators};
import package::step::types::Outcome;

// The record of a first life that starts at `position`, with this energy.
fn firstRecord(position: vec3f, energy: f32) -> Record {
  var record: Record;
  record.maxDistanceSquared = dot(position, position);
  record.turnOffset = -azimuthTurns(position);
  @if(aims) record.closestSquared = 1e38;
  @if(adaptive) record.stepLength = 1.0;
  @if(adaptive) record.span = 1.0;
  @if(adaptive) record.leastEnergy = 1e38;
  return withNewLife(record, energy);
}

// Restarts the members that belong to the present life.
fn withNewLife(before: Record, energy: f32) -> Record {
  var record = before;
  @if(accumulates) record.accumulated = restartAccumulators(record.accumulated, energy);
  return withoutLowParts(record);
}

// The record of a particle whose position and displacement have just been set, and not summed.
fn withoutLowParts(before: Record) -> Record {
  var record = before;
  @if(compensated) record.positionLow = vec3f();
  @if(compensated) record.displacementLow = vec3f();
  return record;
}

// Updates the optional members for one step.
fn accumulate(before: Record, step: StepSample) -> Record {
  var record = before;
  @if(accumulates) record.accumulated = updateAccumulators(record.accumulated, step);
  @if(aims) record = approached(record, step.position, step.shift, step.stepsTaken, step.context.world.dt);
  return record;
}

// Keeps the closest approach to the target, taking the step as a straight line.
@if(aims)
fn approached(before: Record, start: vec3f, shift: vec3f, stepsTaken: u32, dt: f32) -> Record {
  var record = before;
  let toTarget = package::ensemble::arguments::args.targetPosition - start;
  let fraction = saturate(dot(toTarget, shift) / (dot(shift, shift) + 1e-30));
  let missSquared = dot(toTarget - fraction * shift, toTarget - fraction * shift);
  @if(adaptive) let stepsBefore = (f32(record.time.steps) + record.time.fraction) / record.stepLength;
  @else let stepsBefore = f32(stepsTaken);
  record.closestTime = select(record.closestTime, (stepsBefore + fraction) * dt, missSquared < record.closestSquared);
  record.closestSquared = min(record.closestSquared, missSquared);
  return record;
}

// Records a step of a first life that changed zone. `stepsTaken` includes that step.
fn withOutcome(before: Record, world: World, stepsTaken: u32, segment: Segment, outcome: Outcome) -> Record {
  var record = before;
  let start = segment.end - segment.shift;
  record.windings += branchCutCrossing(start, outcome.position, hasFlag(segment.startZone, NEGATIVE_X));
  if (outcome.fate != FLYING) {
    record.fateTime = world.epochTime + (f32(stepsTaken - 1u - world.epochStep) + outcome.fraction) * world.dt;
    record.maxDistanceSquared = max(record.maxDistanceSquared, dot(outcome.position, outcome.position));
    record.turnOffset += azimuthTurns(outcome.position);
    @if(events) record.event = outcome.event;
  }
  return record;
}

// The signed azimuth that a first life has swept, in turns.
fn turnsOf(stored: PositionStatus, record: Record) -> f32 {
  return f32(record.windings) + (record.turnOffset + select(0.0, azimuthTurns(stored.position), isFlying(stored.status)));
}
