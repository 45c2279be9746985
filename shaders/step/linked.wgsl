// Takes a linked particle through phases.wgsl. Its links are solved between beginStep and finishStep, so the work
// between two solves, called a pass, finishes one step and begins the next. N steps take N + 1 passes. The direct
// solver takes N, since its batch ends with the coming step solved (see kick.wgsl).
import constants::PARKING_DISTANCE;
import package::common::bindings::{World, atStep, motions, records};
import package::common::compensated::{compensatedSum, compensatedDifference};
import package::common::force_sample::ForceSample;
import package::common::particle::{Material, Record, INVALID, hasFlag, isFlying};
import package::common::particle::{FATE_BITS, STOPPED, EXIT_BITS, IN_CONTACT, HELD, LINKED, ZONE_SHIFT, ACCURACY_BITS};
import package::common::verlet::velocityFrom;
import package::common::zones::{Segment, OUT_OF_RANGE, REMEMBERED_ZONES};
import package::constraints::bindings::goals;
import package::constraints::endpoint::Endpoint;
import package::generated::forces::sampleForces;
import package::step::escape::colourBits;
import package::step::events::{StepEnd, findOutcome};
import package::step::kick::velocityDisplacement;
import package::step::phases::{Prediction, StepStart, beginStep, finishStep, mayCollide};
import package::step::properties::{propertiesFrom, forcesFromDisplacement, isConstrained, reportedVelocity};
import package::step::records::withOutcome;
import package::step::resolution::resolutionBits;
import package::step::types::{StepContext, LocalParticle, StepResult};

const ZONE_BITS = REMEMBERED_ZONES << ZONE_SHIFT;

// What all particles of one pass share.
struct PassContext {
  world: World,
  material: Material,
  // The step count, including the step that this pass finishes.
  stepsTaken: u32,
  // The first pass of a batch finishes no step, and the last begins none.
  finishes: bool,
  begins: bool,
}

struct LinkedParticle {
  endpoint: Endpoint,
  status: u32,
  // The bit pattern of a non-negative f32, which orders like the float.
  maxDistanceSquared: i32,
}

// What the fast path leaves for handleEvents.
struct PendingEvents {
  needed: bool,
  result: StepResult,
  statusBefore: u32,
  zone: u32,
  // The displacement with which the finished step ended, before the next was predicted.
  @if(colliders) displacement: vec3f,
}

struct PassResult {
  particle: LinkedParticle,
  pending: PendingEvents,
}

fn stepContextOf(thisPass: PassContext, slot: u32) -> StepContext {
  return StepContext(thisPass.world, propertiesFrom(thisPass.material, slot), slot);
}

// The endpoint with the displacement of the step that the pass finishes, if it `moves`.
fn withSolvedDisplacement(thisPass: PassContext, before: LinkedParticle, moves: bool) -> Endpoint {
  var endpoint = before.endpoint;
  @if(direct) let kick = package::step::kick::settledKick(atStep(thisPass.world, thisPass.stepsTaken - 1u), endpoint, before.status);
  @if(compensated) {
    // Iterative links have left their corrections in the low part.
    @if(direct) let solved = compensatedSum(endpoint.displacement, endpoint.displacementLow, kick, endpoint.opaqueZero);
    @else let solved = compensatedSum(endpoint.displacement, vec3f(), endpoint.displacementLow, endpoint.opaqueZero);
    endpoint.displacement = select(endpoint.displacement, solved.high, moves);
    endpoint.displacementLow = select(endpoint.displacementLow, solved.low, moves);
  }
  @if(direct && !compensated) endpoint.displacement = select(endpoint.displacement, endpoint.displacement + kick, moves);
  return endpoint;
}

// The endpoint with the step that the forces alone would give, for the links to correct, if the pass `predicts` one.
fn withPrediction(context: StepContext, stepsTaken: u32, before: Endpoint, status: u32, prediction: Prediction, predicts: bool) -> Endpoint {
  var endpoint = before;
  @if(direct) {
    endpoint.kick = select(vec3f(), prediction.change, predicts);
    @if(colliders) endpoint.obstacle = package::contact::obstacle::obstacleOf(
      context.slot, context.properties.material.radius, stepsTaken, endpoint.position, endpoint.displacement, endpoint.kick, hasFlag(status, IN_CONTACT),
    );
    @if(compensated) endpoint.displacementLow = select(endpoint.displacementLow, vec3f(), hasFlag(status, HELD));
  }
  @if(!direct && compensated) {
    let predicted = compensatedSum(endpoint.displacement, endpoint.displacementLow, prediction.change, endpoint.opaqueZero);
    endpoint.displacement = select(endpoint.displacement, predicted.high, predicts);
    endpoint.displacementLow = select(endpoint.displacementLow, predicted.low, predicts & !hasFlag(status, HELD));
  }
  @if(!direct && !compensated) endpoint.displacement = select(endpoint.displacement, prediction.displacement, predicts);
  return endpoint;
}

// The fast path. Zone changes and held particles go to handleEvents, so that threads do not diverge here.
// `isFinal` is a constant at each call. Without it the pass has no code for contact, and if its result says that events
// are needed, it has changed nothing and must be run again.
fn runParticlePass(thisPass: PassContext, slot: u32, before: LinkedParticle, isFinal: bool) -> PassResult {
  let context = stepContextOf(thisPass, slot);
  let alive = (before.status & (LINKED | STOPPED)) == LINKED;
  let held = hasFlag(before.status, HELD);
  let moves = alive & thisPass.finishes;

  // The last pass's forces are gone, so contact and the records take the position-dependent ones anew.
  var startForces: ForceSample;
  @if(colliders || accumulates) startForces = sampleForces(atStep(thisPass.world, thisPass.stepsTaken - 1u).forces, before.endpoint.position);
  var record: Record;
  @if(accumulates) if (moves) { record = records[slot]; }
  var endpoint = withSolvedDisplacement(thisPass, before, moves);
  @if(compensated) record.positionLow = endpoint.positionLow;
  // A step that is too long counts as one from rest, so that it ends on a collider without a bounce that could gain energy.
  @if(direct) let lastDisplacement = select(before.endpoint.displacement, vec3f(), before.endpoint.nextStatus != 0u);
  // The iterative solver has overwritten the last displacement, so its corrections count as part of that.
  @else let lastDisplacement = endpoint.displacement - startForces.acceleration * (thisPass.world.dt * thisPass.world.dt);
  var start = StepStart(thisPass.stepsTaken - 1u, startForces, endpoint.displacement, lastDisplacement, moves, false);
  let solvedParticle = LocalParticle(endpoint.position, endpoint.displacement, before.status);
  var isNearCollider = false;
  @if(colliders) isNearCollider = mayCollide(context, start, solvedParticle) & moves & !held;
  start.collides = isFinal && isNearCollider;
  let finished = finishStep(context, start, solvedParticle, record);

  let particle = finished.particle;
  let prediction = beginStep(context, thisPass.stepsTaken, particle, finished.result);

  // This multiplies in place of shifting, since SwiftShader shifts one lane at a time.
  let zoneBits = prediction.zone * (1u << ZONE_SHIFT);
  let flies = moves & isFlying(particle.status);
  let changed = (flies & (zoneBits != (particle.status & ZONE_BITS))) | (moves & hasFlag(prediction.zone, OUT_OF_RANGE));
  var pending: PendingEvents;
  pending.needed = changed | (alive & held & thisPass.begins) | (!isFinal & isNearCollider);
  @if(accumulates) if (moves & (isFinal | !pending.needed)) { records[slot] = finished.record; }
  pending.result = finished.result;
  pending.statusBefore = before.status;
  pending.zone = prediction.zone;
  @if(colliders) pending.displacement = particle.displacement;

  let distanceSquared = select(0, bitcast<i32>(dot(particle.position, particle.position)), flies & !changed);
  var resolution = select(0u, resolutionBits(prediction.forces, prediction.displacement, thisPass.world.dt), thisPass.begins & !held);
  @if(direct) {
    // A step that is only looked ahead to may never be taken.
    endpoint.nextStatus = resolution;
    resolution = select(0u, before.endpoint.nextStatus, moves);
  }
  let status = (particle.status & (FATE_BITS | EXIT_BITS | IN_CONTACT | HELD | LINKED | ACCURACY_BITS)) | (zoneBits & ZONE_BITS) | resolution;
  endpoint.position = particle.position;
  endpoint.displacement = particle.displacement;
  @if(compensated) endpoint.positionLow = finished.record.positionLow;
  endpoint = withPrediction(context, thisPass.stepsTaken, endpoint, status, prediction, alive & thisPass.begins);
  return PassResult(LinkedParticle(endpoint, select(before.status, status, alive), max(before.maxDistanceSquared, distanceSquared)), pending);
}

// The slow path, for a particle that has changed zone or is held. A linked particle records its fate and moves on.
fn handleEvents(thisPass: PassContext, slot: u32, passed: PassResult) -> LinkedParticle {
  var particle = passed.particle;
  let pending = passed.pending;
  let position = particle.endpoint.position;
  let held = hasFlag(particle.status, HELD);
  let diverged = thisPass.finishes & hasFlag(pending.zone, OUT_OF_RANGE);
  let lastZone = (pending.statusBefore & ZONE_BITS) >> ZONE_SHIFT;

  if (diverged | (thisPass.finishes & isFlying(particle.status) & (pending.zone != lastZone))) {
    let context = stepContextOf(thisPass, slot);
    @if(colliders) let displacement = pending.displacement;
    @else let displacement = pending.result.shift;
    let forces = forcesFromDisplacement(atStep(thisPass.world, thisPass.stepsTaken), context.properties, position, displacement);
    let end = StepEnd(thisPass.stepsTaken, forces, velocityFrom(forces, displacement, thisPass.world.dt), held);
    let segment = Segment(position, pending.result.shift, lastZone, pending.zone);
    let outcome = findOutcome(context, end, segment, pending.result);

    // The record's greatest distance is left alone, since the registers hold a newer one.
    let record = withOutcome(records[slot], thisPass.world, thisPass.stepsTaken, segment, outcome);
    records[slot].fateTime = record.fateTime;
    @if(events) records[slot].event = record.event;
    // A diverged particle has no turns to report, so this member keeps the step count at which it stopped.
    records[slot].windings = select(record.windings, i32(thisPass.stepsTaken), diverged);
    records[slot].turnOffset = record.turnOffset;
    particle.maxDistanceSquared = max(particle.maxDistanceSquared, bitcast<i32>(dot(outcome.position, outcome.position)));
    particle.status = (particle.status & ~FATE_BITS) | outcome.fate;
  }
  if (held & thisPass.begins) {
    let towardGoal = stepTowardGoal(slot, particle.endpoint, thisPass.stepsTaken);
    // A moving pin is under way from the start, and does not get its speed by a kick.
    @if(direct && movesPins) if (thisPass.stepsTaken == 0u) { particle.endpoint.displacement = towardGoal; }
    @if(direct) particle.endpoint.kick = towardGoal - particle.endpoint.displacement;
    @else particle.endpoint.displacement = towardGoal;
  }
  if (diverged) {
    // The particle is parked at a finite place with infinite mass, so that no NaN reaches the solver.
    particle.endpoint = Endpoint();
    particle.endpoint.position.x = PARKING_DISTANCE;
    particle.status = (particle.status & ACCURACY_BITS) | INVALID | STOPPED | LINKED;
    motions[slot].payload = 0u;
  }
  return particle;
}

// A held particle covers an equal part of the distance to its goal at each step that is left.
fn stepTowardGoal(slot: u32, endpoint: Endpoint, stepsTaken: u32) -> vec3f {
  let goal = goals[slot];
  let stepsLeft = select(1u, goal.arrival - stepsTaken, goal.arrival > stepsTaken);
  @if(movesPins) if (package::step::pin_motion::followsPath(slot, goal)) { return package::step::pin_motion::stepAlongPath(slot, endpoint, stepsTaken, stepsLeft); }
  @if(compensated) let toGoal = compensatedDifference(goal.position, vec3f(), endpoint.position, endpoint.positionLow, endpoint.opaqueZero);
  @else let toGoal = goal.position - endpoint.position;
  return select(toGoal / f32(stepsLeft), vec3f(), goal.arrival == 0u);
}

// The status with the bits that drawing colours by, for the end of a batch.
fn statusWithColour(thisPass: PassContext, slot: u32, particle: LinkedParticle) -> u32 {
  let world = atStep(thisPass.world, thisPass.stepsTaken);
  let endpoint = particle.endpoint;
  let forces = forcesFromDisplacement(world, propertiesFrom(thisPass.material, slot), endpoint.position, endpoint.displacement);
  let displacement = velocityDisplacement(world, endpoint, particle.status, thisPass.stepsTaken);
  let velocity = reportedVelocity(forces, displacement, world.dt, isConstrained(particle.status, thisPass.stepsTaken));
  return particle.status | select(colourBits(world, velocity, forces), 0u, hasFlag(particle.status, STOPPED));
}
