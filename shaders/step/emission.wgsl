// Takes an emitter's particle through a batch, in which it may be born and removed any number of times. Both happen at the
// end of the step that holds their time. An absent particle's payload is the number of its next life.
import constants::PARKING_DISTANCE;
import package::common::bindings::{World, atStep, sharedWorld, partitionInfo, positions, motions, records, anchors};
import package::common::force_sample::{VelocityPredictor, energyOf};
import package::common::particle::{PositionStatus, Motion, Record, Anchor, isAbsent};
import package::common::particle::{ABSENT, ACCURACY_BITS, EXIT_SHIFT, STOPPED, HELD, DEFERRED};
import package::common::verlet::{meanDecay, displacementFrom};
import package::generated::slot::{sharedBody, initialStateOf};
import package::step::free::stepFreeParticle;
import package::step::properties::{propertiesOf, forcesOn};
import package::step::records::firstRecord;
import package::step::schedule::{Steps, birthTime, later, hasPassed};

// The particle is parked far away, where other renderers that read its position cull it.
fn makeAbsent(slot: u32, nextLife: u32, accuracyBits: u32) {
  positions[slot] = PositionStatus(vec3f(PARKING_DISTANCE, 0.0, 0.0), ABSENT | accuracyBits);
  motions[slot] = Motion(vec3f(), nextLife);
  records[slot] = Record();
}

// The time of an absent particle's birth, or of a present one's removal.
fn nextChange(slot: u32, status: u32) -> Steps {
  let birth = birthTime(sharedBody.schedule, partitionInfo.firstIndex + slot, motions[slot].payload);
  return later(birth, u32(!isAbsent(status)), sharedBody.schedule.lifetime);
}

// Starts a life that began `age` seconds before the world's time, and moves the particle through that part of a step.
fn giveBirth(world: World, slot: u32, age: f32) {
  let initial = initialStateOf(world, slot, motions[slot].payload);
  @if(restrained) anchors[slot] = Anchor(initial.position, 1.0);
  let properties = propertiesOf(slot);
  let atBirth = forcesOn(world, properties, initial.position, VelocityPredictor(initial.velocity, 0.0));
  let drag = atBirth.dragRate * age;
  let gain = (atBirth.acceleration - atBirth.dragRate * initial.velocity) * age;
  let position = initial.position + age * (initial.velocity + gain / (2.0 + drag));
  let velocity = initial.velocity + meanDecay(drag) * gain;

  let forces = forcesOn(world, properties, position, VelocityPredictor(velocity, 0.0));
  positions[slot] = PositionStatus(position, (positions[slot].status & ACCURACY_BITS) | (initial.exit << EXIT_SHIFT));
  motions[slot].displacement = displacementFrom(forces, velocity, world.dt);
  records[slot] = firstRecord(position, energyOf(forces, velocity));
}

// Marks the particle for the slow kernel if the batch holds its birth or its removal, or has no steps. Returns whether it did.
fn deferIfChanging(slot: u32, firstStep: u32, endStep: u32) -> bool {
  let status = positions[slot].status;
  let changes = hasPassed(nextChange(slot, status), endStep) | (firstStep == endStep);
  if (changes) { positions[slot].status = status | DEFERRED; }
  return changes;
}

fn stepEmittedParticle(slot: u32, firstStep: u32, endStep: u32) {
  var stepsTaken = firstStep;
  loop {
    let before = positions[slot].status;
    let change = nextChange(slot, before);
    let isDue = hasPassed(change, endStep);
    let until = select(endStep, max(change.whole + 1u, stepsTaken), isDue);
    if (isAbsent(before) & isDue) {
      giveBirth(atStep(sharedWorld, until), slot, f32(~change.fraction) * 0x1p-32f * sharedWorld.dt);
    } else {
      stepFreeParticle(slot, stepsTaken, until);
      let status = positions[slot].status;
      var isGone = isDue;
      // In place of respawning, the particle waits for its turn, so that the flow stays even.
      @if(respawns) isGone |= (status & (STOPPED | HELD)) == STOPPED;
      // One that was absent already is parked again, since a checkpoint does not keep its place.
      if (isGone | isAbsent(status)) { makeAbsent(slot, motions[slot].payload + u32(!isAbsent(status)), status & ACCURACY_BITS); }
      if (!isDue) { break; }
    }
    stepsTaken = until;
  }
}
