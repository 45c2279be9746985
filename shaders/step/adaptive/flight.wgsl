// Advances an adaptive flight by a batch of choices, each of one step or a few. It has the same fast and slow paths as
// free.wgsl, and looks for an event once a choice.
import constants::{MIN_STEP_LENGTH, CHOICE_BUDGET, DOUBTFUL_CHOICE_BUDGET};
import package::common::arithmetic::{greater, lesser};
import package::common::bindings::{positions, motions, records};
import package::common::force_sample::ForceSample;
import package::common::particle::{PositionStatus, Motion, Record, FLYING, STOPPED, IN_CONTACT, LINKED, STEP_TOO_LONG, hasFlag};
import package::common::step_limit::Heading;
import package::common::zones::{Segment, REMEMBERED_ZONES, HIT_COLLIDER};
import package::contact::impact::NO_IMPACT;
import package::contact::surfaces::timeToColliders;
import package::generated::slot::worldOf;
import package::step::adaptive::depth::{energyScale, depthBits};
import package::step::adaptive::step::{Flight, PendingStep, contextOfStep, forcesAt, accelerationOf, velocityOf};
import package::step::adaptive::step::{predictStep, takeStep, repeatStep};
import package::step::adaptive::step_length::{limitAhead, chooseStep};
import package::step::events::{StepEnd, findOutcome};
import package::step::free::{NO_ZONE, BATCH_DONE, NOT_HELD};
import package::step::phases::zoneOf;
import package::step::properties::propertiesOf;
import package::step::records::{withOutcome, withoutLowParts};
import package::step::resolution::{resolutionBits, voidAccuracyBits};
import package::step::types::{StepContext, LocalParticle, withoutContact};

// The time that is left of the duration, in steps of dt.
fn timeLeft(record: Record, lastStep: u32) -> f32 {
  return f32(bitcast<i32>(min(lastStep - record.time.steps, 0x7fffffffu))) - record.time.fraction;
}

struct Plan {
  first: PendingStep,
  count: u32,
}

// Chooses the next steps, and predicts the first of them. `choices` counts the choices so far.
fn planSteps(scene: StepContext, before: Flight, forces: ForceSample, choices: u32, lastStep: u32) -> Plan {
  let dt = scene.world.dt;
  let material = scene.properties.material;
  let status = before.particle.status;
  let acceleration = accelerationOf(before, forces, dt);
  let heading = Heading(before.particle.position, velocityOf(before, acceleration, dt), length(acceleration), before.record.time, dt);
  var limit = limitAhead(scene.world, material, forces, heading);
  @if(colliders) let toColliders = timeToColliders(scene.slot, material.radius, heading);
  @if(colliders) limit.timeToJump = lesser(limit.timeToJump, toColliders);

  let spent = choices > select(max(CHOICE_BUDGET, lastStep), DOUBTFUL_CHOICE_BUDGET, hasFlag(status, STEP_TOO_LONG));
  let left = timeLeft(before.record, lastStep);
  var choice = chooseStep(scene.world, forces, heading, limit, before.record, select(MIN_STEP_LENGTH, 1.0, spent), left);
  // A collider's reaction is no force that a change of step could allow for, and per-step damping is defined by dt.
  var keepsDt = false;
  @if(colliders) keepsDt = hasFlag(status, IN_CONTACT);
  @if(restrained) keepsDt |= material.lostFraction > 0.0;
  choice.length = select(choice.length, lesser(1.0, left), keepsDt);
  choice.count = select(choice.count, 1u, keepsDt);

  var flight = before;
  flight.record.stepLength = choice.length;
  flight.record.span = choice.length * f32(bitcast<i32>(choice.count));
  flight.record.allowedLength = choice.allowed;
  flight.record.leastEnergy = lesser(before.record.leastEnergy, energyScale(forces, heading.velocity));
  let rescaling = acceleration * select(0.5 * dt * dt * (before.record.stepLength - choice.length), 0.0, keepsDt);
  var first = predictStep(scene, flight, forces, rescaling);
  first.flight.particle.status |= resolutionBits(forces, first.start.shift, dt * choice.length)
    | depthBits(forces, heading.position, flight.record.leastEnergy, scene.world.stepAccuracy);
  @if(colliders) first.start.collides = hasFlag(status, IN_CONTACT) | (toColliders < dt * (choice.length + 0.25 * lesser(choice.length, 1.0)));
  return Plan(first, choice.count);
}

// A stopped particle stores its final velocity in place of its displacement.
fn stopped(before: Flight, position: vec3f, velocity: vec3f) -> Flight {
  var flight = before;
  flight.particle = LocalParticle(position, velocity, before.particle.status | STOPPED);
  flight.record = withoutLowParts(before.record);
  return flight;
}

// Makes the choices from the count `firstChoice` to `endChoice`. The flight stops at its fate, or after `lastStep` × dt.
fn stepFlight(slot: u32, firstChoice: u32, endChoice: u32, lastStep: u32) {
  let stored = positions[slot];
  if (hasFlag(stored.status, STOPPED | LINKED)) { return; }
  let motion = motions[slot];
  let scene = StepContext(worldOf(slot), propertiesOf(slot), slot);
  let dt = scene.world.dt;
  var flight = Flight(LocalParticle(stored.position, motion.displacement, stored.status), records[slot], withoutContact(vec3f()));
  var choices = firstChoice;
  var previousZone = NO_ZONE;

  loop {
    var eventMask: u32;
    @if(colliders && runsBothBranches) var deferred = PendingStep();
    for (var round = 0; round < 4096; round++) {
      let forces = forcesAt(scene, flight);
      let world = contextOfStep(scene, flight.record.time, 0.0, 1.0).world;
      var zone = zoneOf(world, forces, flight.particle.position, velocityOf(flight, accelerationOf(flight, forces, dt), dt) * dt);
      @if(colliders) zone |= select(0u, HIT_COLLIDER, flight.previous.impact.fraction < NO_IMPACT);
      eventMask = select(zone ^ previousZone, 0u, previousZone == NO_ZONE)
        | select(0u, BATCH_DONE, (choices == endChoice) | (timeLeft(flight.record, lastStep) < MIN_STEP_LENGTH));
      if (eventMask != 0u) { break; }

      let plan = planSteps(scene, flight, forces, choices, lastStep);
      choices++;
      previousZone = zone & REMEMBERED_ZONES;
      @if(colliders && runsBothBranches)
      if (plan.first.start.collides) {
        deferred = plan.first;
        break;
      }
      @if(runsBothBranches) flight = takeStep(scene, plan.first, false);
      @else flight = takeStep(scene, plan.first, true);
      for (var taken = 1u; taken < plan.count; taken++) { flight = repeatStep(scene, flight); }
      @if(!runsBothBranches) break;
    }
    @if(colliders && runsBothBranches) if (deferred.start.collides) { flight = takeStep(scene, deferred, true); }
    if (eventMask == 0u) { continue; }

    let forces = forcesAt(scene, flight);
    let position = flight.particle.position;
    var velocity = velocityOf(flight, accelerationOf(flight, forces, dt), dt);
    @if(colliders) if (hasFlag(flight.particle.status, IN_CONTACT)) { velocity = flight.particle.displacement * (1.0 / dt); }

    if (eventMask != BATCH_DONE) {
      let context = contextOfStep(scene, flight.record.time, flight.record.span, flight.record.span);
      let segment = Segment(position, flight.previous.shift, previousZone, previousZone ^ eventMask);
      let outcome = findOutcome(context, StepEnd(1u, forces, velocity, NOT_HELD), segment, flight.previous);
      previousZone = NO_ZONE;
      flight.particle.status &= ~voidAccuracyBits(flight.record.maxDistanceSquared);
      flight.record = withOutcome(flight.record, context.world, 1u, segment, outcome);
      flight.particle.status |= outcome.fate;
      if (outcome.fate != FLYING) { flight = stopped(flight, outcome.position, outcome.velocity); }
    } else if (timeLeft(flight.record, lastStep) < MIN_STEP_LENGTH) {
      flight.record.maxDistanceSquared = greater(flight.record.maxDistanceSquared, dot(position, position));
      flight = stopped(flight, position, velocity);
    }
    if ((eventMask == BATCH_DONE) | hasFlag(flight.particle.status, STOPPED)) { break; }
  }

  positions[slot] = PositionStatus(flight.particle.position, flight.particle.status);
  motions[slot] = Motion(flight.particle.displacement, motion.payload);
  records[slot] = flight.record;
}
