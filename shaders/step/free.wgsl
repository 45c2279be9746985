// Advances a free particle, which is one without links, by a batch of steps. It reads the particle's buffers once,
// runs the phases of phases.wgsl in registers, and writes the buffers once.
//
// Each step works out the particle's zone: a bit mask of the conditions that bear on its fate, such as touching the
// surface (see common/zones.wgsl). While the zone stays the same, the fast path takes step after step. An event, which
// is a change of zone or the end of the batch, leads to the slow path.
import package::common::bindings::{World, atStep, positions, motions, records};
import package::common::force_sample::ForceSample;
import package::common::particle::{PositionStatus, Record, FLYING, INVALID, hasFlag, isFlying};
import package::common::particle::{FATE_BITS, STOPPED, EXIT_BITS, IN_CONTACT, LINKED, DEFERRED, ACCURACY_BITS};
import package::common::verlet::velocityFrom;
import package::common::zones::{Segment, OUT_OF_RANGE, ABOVE_SECTION, REMEMBERED_ZONES, ALL_ZONES};
import package::contact::surfaces::clearanceOf;
import package::generated::slot::worldOf;
import package::step::escape::colourBits;
import package::step::events::{StepEnd, findOutcome};
import package::step::free_prediction::predictFree;
import package::step::phases::{StepStart, beginStep, finishStep, mayCollide};
import package::step::properties::{propertiesOf, forcesFromDisplacement};
import package::step::records::{withOutcome, withNewLife, withoutLowParts};
import package::step::resolution::{resolutionBits, voidAccuracyBits};
import package::step::spawn::spawn;
import package::step::types::{StepContext, LocalParticle, StepResult, withoutContact};

// No zone uses these two bits.
// NO_ZONE stands for the previous zone while there is no step to compare with: at first, and just after an event.
const NO_ZONE = 0x40u;
// BATCH_DONE is set in the event mask when the batch has no steps left.
const BATCH_DONE = 0x80u;

// A free particle that takes steps at all always moves, since one that is held counts as stopped.
const MOVES = true;
const NOT_HELD = false;

// The zone bits that count as events. Once a particle has its fate and cannot respawn, only overflow and a section are left.
fn watchedZones(status: u32) -> u32 {
  @if(respawns) return ALL_ZONES;
  @else return select(OUT_OF_RANGE | ABOVE_SECTION, ALL_ZONES, isFlying(status));
}

// Whether the record describes the life with this number. An emitter's particle has a new record for each.
fn isRecorded(life: u32) -> bool {
  @if(emits) return true;
  @else return life == 0u;
}

// What a batch keeps of a particle in registers.
struct FreeParticle {
  particle: LocalParticle,
  // Unless some of its members change at every step, it is loaded only for a first life, and stored only after an event.
  record: Record,
  // Non-negative floats order like their bit patterns, and an integer max is cheaper, as it need not handle NaN.
  maxDistanceSquared: i32,
  stepsTaken: u32,
  previousZone: u32,
  previous: StepResult,
  // What is left of the distance that the particle could move without meeting a collider, in m.
  @if(colliders) clearance: f32,
}

fn loadFreeParticle(slot: u32, stored: PositionStatus, firstStep: u32) -> FreeParticle {
  var free = FreeParticle();
  free.particle = LocalParticle(stored.position, motions[slot].displacement, stored.status);
  @if(accumulates || compensated || aims) free.record = records[slot];
  if (isFlying(stored.status)) { free.maxDistanceSquared = bitcast<i32>(records[slot].maxDistanceSquared); }
  free.stepsTaken = firstStep;
  free.previousZone = NO_ZONE;
  free.previous = withoutContact(free.particle.displacement);
  return free;
}

// `forces` and `velocity` are those at the particle's position, for the bits that drawing colours by.
fn storeFreeParticle(context: StepContext, free: FreeParticle, forces: ForceSample, velocity: vec3f) {
  let slot = context.slot;
  let particle = free.particle;
  let status = particle.status & (FATE_BITS | STOPPED | EXIT_BITS | IN_CONTACT | ACCURACY_BITS);
  positions[slot] = PositionStatus(particle.position, status | colourBits(context.world, velocity, forces));
  motions[slot].displacement = particle.displacement;
  @if(accumulates || compensated || aims) records[slot] = free.record;
  let maxDistanceSquared = max(free.maxDistanceSquared, bitcast<i32>(dot(particle.position, particle.position)));
  if (isFlying(status)) { records[slot].maxDistanceSquared = bitcast<f32>(maxDistanceSquared); }
}

// These forces move nothing. They only give the velocity and the energy to report.
fn forcesOnFree(context: StepContext, free: FreeParticle) -> ForceSample {
  return forcesFromDisplacement(atStep(context.world, free.stepsTaken), context.properties, free.particle.position, free.particle.displacement);
}

// On a collider the velocity to report is displacement / dt, so that a particle at rest reports none.
fn velocityOfFree(particle: LocalParticle, forces: ForceSample, dt: f32) -> vec3f {
  let velocity = velocityFrom(forces, particle.displacement, dt);
  @if(colliders) return select(velocity, particle.displacement * (1.0 / dt), hasFlag(particle.status, IN_CONTACT));
  @else return velocity;
}

// Why the fast path has stopped.
struct FastPathExit {
  free: FreeParticle,
  // The zone bits that have changed and BATCH_DONE, or 0.
  eventMask: u32,
  // A step that is begun and may have contact.
  @if(colliders && runsBothBranches) deferred: StepStart,
}

fn finishFreeStep(context: StepContext, start: StepStart, before: FreeParticle) -> FreeParticle {
  let stepped = finishStep(context, start, before.particle, before.record);
  var free = before;
  free.particle = stepped.particle;
  free.record = stepped.record;
  free.previous = stepped.result;
  return free;
}

// Takes step after step until there is an event. `measuresColliders` is a constant at each call. Without it, the path ends
// where the clearance does.
fn runFastPath(context: StepContext, before: FreeParticle, endStep: u32, measuresColliders: bool) -> FastPathExit {
  let dt = context.world.dt;
  let watched = watchedZones(before.particle.status);
  // Dawn zeroes a variable within a loop only once on SwiftShader, unless it has an initialiser.
  var exit = FastPathExit();
  var free = before;
  // The bound only avoids the counter that compilers add to loops without one. On reaching it, the caller enters again.
  for (var round = 0; round < 4096; round++) {
    let prediction = beginStep(context, free.stepsTaken, free.particle, free.previous);
    // The prediction has the zone of the present position, which is where the previous step ended.
    exit.eventMask = select((prediction.zone ^ free.previousZone) & watched, 0u, free.previousZone == NO_ZONE)
      | select(0u, BATCH_DONE, free.stepsTaken == endStep);
    if (exit.eventMask != 0u) { break; }

    free.maxDistanceSquared = max(free.maxDistanceSquared, bitcast<i32>(dot(free.particle.position, free.particle.position)));
    let predicted = predictFree(context, prediction, free.particle, free.record);
    var start = StepStart(free.stepsTaken, prediction.forces, predicted.shift, free.particle.displacement, MOVES, false);
    free.particle.displacement = predicted.displacement;
    free.particle.status |= resolutionBits(prediction.forces, predicted.shift, dt);
    free.record = predicted.record;
    free.stepsTaken++;
    // The bits that are not remembered count as an event whenever they are set.
    free.previousZone = prediction.zone & REMEMBERED_ZONES;

    @if(colliders) {
      // These bound the step's move, with its rounding, and the reach that mayCollide gives it.
      let moveBound = dot(abs(predicted.shift), vec3f(1.0));
      let reach = 3.0 * moveBound + (2.0 * dt * dt) * dot(abs(prediction.forces.acceleration), vec3f(1.0));
      let inContact = hasFlag(free.particle.status, IN_CONTACT);
      @if(runsBothBranches) {
        var isNear = inContact | !(reach < free.clearance);
        if (measuresColliders) { isNear = mayCollide(context, start, free.particle); }
        // Both sides of every branch are executed here, so this loop has no contact, and leaves such a step unfinished.
        if (isNear) {
          exit.deferred = start;
          exit.deferred.collides = true;
          break;
        }
      }
      @else {
        if (!inContact & (free.clearance <= reach)) { free.clearance = clearanceOf(context.slot, context.properties.material.radius, free.particle.position); }
        if (inContact | !(reach < free.clearance)) {
          start.collides = mayCollide(context, start, free.particle);
          free.clearance = 0.0;
        }
      }
      free.clearance -= 2.0 * moveBound;
    }
    free = finishFreeStep(context, start, free);
    // On a GPU, returning to the caller's loop at every step keeps neighbouring threads converged. SwiftShader runs both
    // sides of every branch, and would pay for the slow path at every step.
    @if(!runsBothBranches) break;
  }
  exit.free = free;
  return exit;
}

// Takes a batch on the fast path alone. If the particle needs more than that, it is only marked as DEFERRED.
fn tryFreeParticle(world: World, slot: u32, firstStep: u32, endStep: u32) {
  let stored = positions[slot];
  let context = StepContext(world, propertiesOf(slot), slot);
  let isIdle = hasFlag(stored.status, STOPPED | LINKED);
  var free = loadFreeParticle(slot, stored, firstStep);
  @if(colliders) free.clearance = clearanceOf(slot, context.properties.material.radius, stored.position);
  let exit = runFastPath(context, free, select(endStep, firstStep, isIdle), false);
  let isDone = exit.eventMask == BATCH_DONE;
  let forces = forcesOnFree(context, exit.free);
  if (isDone & !isIdle) { storeFreeParticle(context, exit.free, forces, velocityOfFree(exit.free.particle, forces, world.dt)); }
  if (!isDone & !isIdle) { positions[slot].status = stored.status | DEFERRED; }
}

// Steps the particle in a slot from the step count `firstStep` to `endStep`. A batch of no steps still refreshes the
// speed and energy bits of the status word, which drawing colours by.
fn stepFreeParticle(slot: u32, firstStep: u32, endStep: u32) {
  let stored = positions[slot];
  if (hasFlag(stored.status, STOPPED | LINKED)) { return; }
  var context = StepContext(worldOf(slot), propertiesOf(slot), slot);
  var free = loadFreeParticle(slot, stored, firstStep);
  // The number of the particle's life or, once it has stopped, its step count. An emitter's keeps the former.
  var payload = motions[slot].payload;
  @if(!(accumulates || compensated || aims)) if (isRecorded(payload) | isFlying(stored.status)) { free.record = records[slot]; }
  var hasRecorded = false;
  var forces = ForceSample();
  var velocity = vec3f();

  // Keep runFastPath to one call site: on a GPU two inlined copies could round differently, and the result would then
  // depend on the size of the batches.
  loop {
    let exit = runFastPath(context, free, endStep, true);
    free = exit.free;
    @if(colliders && runsBothBranches) if (exit.deferred.collides) { free = finishFreeStep(context, exit.deferred, free); }
    if (exit.eventMask == 0u) { continue; }

    // The slow path: the previous step changed zone, or the batch is done.
    forces = forcesOnFree(context, free);
    velocity = velocityOfFree(free.particle, forces, context.world.dt);
    if (exit.eventMask != BATCH_DONE) {
      let segment = Segment(free.particle.position, free.previous.shift, free.previousZone, free.previousZone ^ exit.eventMask);
      let end = StepEnd(free.stepsTaken, forces, velocity, NOT_HELD);
      let outcome = findOutcome(context, end, segment, free.previous);
      @if(section) package::formulas::section::recordCrossing(context, end, segment, outcome);
      free.previousZone = NO_ZONE;

      // Only the first life is recorded. If it continues after its fate and then overflows, the fate becomes invalid.
      if (isFlying(free.particle.status) | ((outcome.fate == INVALID) & isRecorded(payload))) {
        free.record.maxDistanceSquared = select(free.record.maxDistanceSquared, bitcast<f32>(free.maxDistanceSquared), isFlying(free.particle.status));
        free.particle.status &= ~voidAccuracyBits(free.record.maxDistanceSquared);
        free.record = withOutcome(free.record, context.world, free.stepsTaken, segment, outcome);
        hasRecorded = true;
        free.particle.status = (free.particle.status & ~FATE_BITS) | outcome.fate;
      }

      @if(respawns && !emits)
      if (outcome.fate != FLYING) {
        let next = spawn(atStep(context.world, free.stepsTaken), slot, payload + 1u);
        let status = (free.particle.status & (FATE_BITS | ACCURACY_BITS)) | next.stored.status;
        free.particle = LocalParticle(next.stored.position, next.motion.displacement, status);
        payload = next.motion.payload;
        free.record = withNewLife(free.record, next.energy);
        @if(colliders) free.clearance = 0.0;
        // A new life has a new anchor for its tether.
        @if(restrained) context.properties = propertiesOf(slot);
      }
      @else {
        var stops = outcome.fate == INVALID;
        @if(stopsAtFate || respawns) stops = outcome.fate != FLYING;
        if (stops) {
          // A stopped particle stores its final velocity and step count in place of its displacement and life.
          velocity = outcome.velocity;
          free.particle = LocalParticle(outcome.position, velocity, free.particle.status | STOPPED);
          @if(!emits) payload = free.stepsTaken;
          free.record = withoutLowParts(free.record);
        }
      }
    }

    // If a change of zone coincides with the batch's end, the next iteration sees BATCH_DONE alone and leaves here.
    if ((exit.eventMask == BATCH_DONE) | hasFlag(free.particle.status, STOPPED)) { break; }
  }
  if (hasRecorded) { records[slot] = free.record; }
  motions[slot].payload = payload;
  storeFreeParticle(context, free, forces, velocity);
}
