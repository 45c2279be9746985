// Takes a free particle, which is one without links, through many steps of phases.wgsl in registers.
import constants::SKIPS_UNTAKEN_BRANCHES;
import package::common::bindings::{atStep, positions, motions, records};
import package::common::particle::{PositionStatus, Motion, FLYING, INVALID, hasFlag, isFlying};
import package::common::particle::{FATE_BITS, STOPPED, EXIT_BITS, IN_CONTACT, LINKED};
import package::common::verlet::velocityFrom;
import package::common::zones::{Segment, OUT_OF_RANGE, REMEMBERED_ZONES, ALL_ZONES};
import package::generated::slot::worldOf;
import package::step::escape::colourBits;
import package::step::events::{StepEnd, findOutcome};
import package::step::phases::{StepStart, beginStep, finishStep};
import package::step::properties::{propertiesOf, forcesInFlight};
import package::step::records::{withOutcome, withNewLife};
import package::step::spawn::spawn;
import package::step::types::{StepContext, LocalParticle, withoutContact};

// Stands in for the last zone while there is no step to compare with: at first, and just after an event.
const NO_ZONE = 0x40u;
// An event bit beside those of the zones: the last step is done.
const FINISHED = 0x80u;

// The zone bits whose change matters. Once a particle has its fate and cannot respawn, it can only turn invalid.
fn watchedZones(status: u32) -> u32 {
  @if(respawns) return ALL_ZONES;
  @else return select(OUT_OF_RANGE, ALL_ZONES, isFlying(status));
}

// Steps the particle in a slot from the step count `firstStep` to `lastStep`. With no steps, it only sets the colour bits.
fn stepFreeParticle(slot: u32, firstStep: u32, lastStep: u32) {
  let stored = positions[slot];
  if (hasFlag(stored.status, STOPPED | LINKED)) { return; }

  let motion = motions[slot];
  var context = StepContext(worldOf(slot), propertiesOf(slot), slot);
  let dt = context.world.dt;
  var particle = LocalParticle(stored.position, motion.displacement, stored.status);
  var payload = motion.payload; // The life number, until a fate stops the particle.
  var record = records[slot];
  // The bits of floats that are not negative sort as integers, and an integer max need not handle NaN.
  var maxDistanceSquared = bitcast<i32>(record.maxDistanceSquared);
  var stepsTaken = firstStep;
  var lastZone = NO_ZONE;
  var last = withoutContact(motion.displacement);

  // Every step takes its forces from the one call of beginStep, so its rounding cannot depend on where a dispatch ends.
  loop {
    let watched = watchedZones(particle.status);
    var eventMask: u32;

    // The fast path. Any bound will do for this loop: having one spares it the guard that compilers add to endless loops.
    for (var round = 0; round < 4096; round++) {
      let prediction = beginStep(context, stepsTaken, particle, last);
      eventMask = select((prediction.zone ^ lastZone) & watched, 0u, lastZone == NO_ZONE)
        | select(0u, FINISHED, stepsTaken == lastStep);
      if (eventMask != 0u) { break; }

      maxDistanceSquared = max(maxDistanceSquared, bitcast<i32>(dot(particle.position, particle.position)));
      particle.displacement = prediction.displacement;
      let acceleration = prediction.forces.acceleration - particle.displacement * (prediction.forces.dragRate / dt);
      let finished = finishStep(context, StepStart(stepsTaken, prediction.forces, acceleration, true, true), particle, record);
      particle = finished.particle;
      record = finished.record;
      last = finished.result;
      stepsTaken++;
      lastZone = prediction.zone & REMEMBERED_ZONES;
      // On a GPU, returning to the outer loop at every step keeps neighbouring threads converged. SwiftShader would
      // then execute the whole slow path at every step, so it stays in this loop until there is an event.
      if (SKIPS_UNTAKEN_BRANCHES) { break; }
    }
    if (eventMask == 0u) { continue; }

    // The slow path: the last step changed zone, or was the last.
    let forces = forcesInFlight(atStep(context.world, stepsTaken), context.properties, particle.position, particle.displacement);
    var velocity = velocityFrom(forces, particle.displacement, dt);
    @if(colliders) if (hasFlag(particle.status, IN_CONTACT)) { velocity = particle.displacement * (1.0 / dt); }

    if (eventMask != FINISHED) {
      let segment = Segment(particle.position, last.shift, lastZone, lastZone ^ eventMask);
      let outcome = findOutcome(context, StepEnd(stepsTaken, forces, velocity, false), segment, last);
      lastZone = NO_ZONE;

      // Only the first life is recorded. If that goes on after its fate, it can still turn out invalid.
      if (isFlying(particle.status) | ((outcome.fate == INVALID) & (payload == 0u))) {
        record.maxDistanceSquared = bitcast<f32>(maxDistanceSquared);
        record = withOutcome(record, context.world, stepsTaken, segment, outcome);
        particle.status = (particle.status & ~FATE_BITS) | outcome.fate;
      }

      @if(respawns)
      if (outcome.fate != FLYING) {
        let next = spawn(atStep(context.world, stepsTaken), slot, payload + 1u);
        particle = LocalParticle(next.stored.position, next.motion.displacement, (particle.status & FATE_BITS) | next.stored.status);
        payload = next.motion.payload;
        record = withNewLife(record);
        @if(restrained) context.properties = propertiesOf(slot);
      }
      @else {
        var stops = outcome.fate == INVALID;
        @if(stopsAtFate) stops = outcome.fate != FLYING;
        if (stops) {
          // A stopped particle stores its final velocity and step count in place of its displacement and life.
          velocity = outcome.velocity;
          particle = LocalParticle(outcome.position, velocity, particle.status | STOPPED);
          payload = stepsTaken;
        }
      }
    }

    // If the last step also held an event, the loop comes round once more to get here.
    if ((eventMask == FINISHED) | hasFlag(particle.status, STOPPED)) {
      particle.status = (particle.status & (FATE_BITS | STOPPED | EXIT_BITS | IN_CONTACT)) | colourBits(context.world, velocity, forces);
      break;
    }
  }

  if (isFlying(particle.status)) {
    record.maxDistanceSquared = max(bitcast<f32>(maxDistanceSquared), dot(particle.position, particle.position));
  }
  positions[slot] = PositionStatus(particle.position, particle.status);
  motions[slot] = Motion(particle.displacement, payload);
  records[slot] = record;
}
