// Keeps a particle's Record up to date. src/cpu/step/records.ts is the CPU's twin.
import package::common::angles::{TAU, unitCircle, azimuthTurns, branchCutCrossing};
import package::common::bindings::World;
import package::common::particle::{PositionStatus, Record, FLYING, hasFlag, isFlying};
import package::common::zones::{Segment, NEGATIVE_X};
import package::step::types::{StepContext, Outcome};

// The record of a first life that starts at `position`.
fn firstRecord(position: vec3f) -> Record {
  var record: Record;
  record.maxDistanceSquared = dot(position, position);
  record.turnOffset = -azimuthTurns(position);
  @if(aims) record.closestSquared = 1e38;
  return withNewLife(record);
}

// Restarts the members that belong to the present life.
fn withNewLife(before: Record) -> Record {
  var record = before;
  @if(hasOrientation) record.orientation = vec4f(0.0, 0.0, 0.0, 1.0);
  @if(hasSpin) record.spin = vec3f();
  return record;
}

// Updates the optional members for a step that moves by `shift` from `start`. `normal` is that of the surface which
// the particle touches, or 0.
fn accumulate(context: StepContext, stepsTaken: u32, before: Record, start: vec3f, shift: vec3f, normal: vec3f) -> Record {
  var record = before;
  @if(hasOrientation) record = rolled(record, normal, shift, context.properties.material.radius, context.world.dt);
  @if(aims) record = approached(record, start, shift, stepsTaken, context.world.dt);
  return record;
}

// On a surface a ball rolls without slipping. With a `normal` of 0 it keeps its spin.
@if(hasOrientation)
fn rolled(before: Record, normal: vec3f, shift: vec3f, radius: f32, dt: f32) -> Record {
  var record = before;
  record.spin = select(record.spin, cross(normal, shift) * (1.0 / (radius * dt)), dot(normal, normal) > 0.5);
  let rate = length(record.spin);
  let halfAngle = unitCircle(fract(rate * dt * (0.5 / TAU)));
  let axis = record.spin * (halfAngle.y / (rate + 1e-30));
  let old = record.orientation;
  let turned = vec4f(halfAngle.x * old.xyz + old.w * axis + cross(axis, old.xyz), halfAngle.x * old.w - dot(axis, old.xyz));
  // One round of Newton's method normalises the quaternion, as a step changes its length only by rounding.
  record.orientation = turned * (1.5 - 0.5 * dot(turned, turned));
  return record;
}

// Keeps the closest approach to the target, taking the step as a straight line.
@if(aims)
fn approached(before: Record, start: vec3f, shift: vec3f, stepsTaken: u32, dt: f32) -> Record {
  var record = before;
  let toTarget = package::ensemble::arguments::args.targetPosition - start;
  let fraction = saturate(dot(toTarget, shift) / (dot(shift, shift) + 1e-30));
  let missSquared = dot(toTarget - fraction * shift, toTarget - fraction * shift);
  record.closestTime = select(record.closestTime, (f32(stepsTaken) + fraction) * dt, missSquared < record.closestSquared);
  record.closestSquared = min(record.closestSquared, missSquared);
  return record;
}

// Records a step of a first life that changed zone. `stepsTaken` includes that step.
fn withOutcome(before: Record, world: World, stepsTaken: u32, segment: Segment, outcome: Outcome) -> Record {
  var record = before;
  let start = segment.end - segment.displacement;
  record.windings += branchCutCrossing(start, outcome.position, hasFlag(segment.startZone, NEGATIVE_X));
  if (outcome.fate != FLYING) {
    record.fateTime = world.epochTime + (f32(stepsTaken - 1u - world.epochStep) + outcome.fraction) * world.dt;
    record.maxDistanceSquared = max(record.maxDistanceSquared, dot(outcome.position, outcome.position));
    record.turnOffset += azimuthTurns(outcome.position);
  }
  return record;
}

// The signed azimuth that a first life has swept, in turns.
fn turnsOf(stored: PositionStatus, record: Record) -> f32 {
  return f32(record.windings) + (record.turnOffset + select(0.0, azimuthTurns(stored.position), isFlying(stored.status)));
}
