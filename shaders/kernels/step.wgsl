// Takes a batch of Verlet steps for each free particle, in registers.
import constants::{WORKGROUP_SIZE, SKIPS_UNTAKEN_BRANCHES};
import package::common::bindings::{atStep, batch, places, motions, records};
import package::contact::resolve::{contactOf, NO_IMPACT};
import package::step::fates::{Step, Outcome, outcomeOf, colliderLanding};
import package::common::field::{OUT_OF_RANGE, STRUCK_COLLIDER};
import package::step::spawn::beginLife;
import package::ensemble::active_list::live;
import package::common::properties::{matterOf, fieldAfterStep, restrainedStep};
import package::common::particle::{Place, Motion, FLYING, INVALID, FATE_BITS, STOPPED, EXIT_BITS, IN_CONTACT, LINKED};
import package::step::roll::{rolled, unrolled};
import package::variation::worldOf;
import package::common::verlet::{kick, velocityFrom};
import package::step::zones::{REMEMBERED_ZONES, ALL_ZONES, zoneOf, extendRecord, colourBits};

// In place of the last zone, until there is a step to look back on.
const UNMOVED = 0x40u;
// News, beside the zones that changed: the batch has no step left.
const FINISHED = 0x80u;

fn watchedZones(status: u32) -> u32 {
  @if(respawns) return ALL_ZONES;
  @else return select(OUT_OF_RANGE, ALL_ZONES, (status & FATE_BITS) == FLYING);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) thread: vec3u) {
  if (thread.x >= batch.count) { return; }
  var slot = batch.firstSlot + thread.x;
  @if(compacted) {
    if (slot >= atomicLoad(&live.count)) { return; }
    slot = live.slots[slot];
  }
  let place = places[slot];
  var status = place.status;
  if ((status & (STOPPED | LINKED)) != 0u) { return; }

  let world = worldOf(slot);
  var lastStep = batch.firstStep + batch.steps;
  @if(compacted) lastStep = min(lastStep, world.lastStep);
  var position = place.position;
  var motion = motions[slot];
  var matter = matterOf(slot);
  var record = records[slot];
  var farthest = bitcast<i32>(record.farthestSquared); // Squared; the bits of positive floats sort as integers.
  var stepNumber = batch.firstStep;
  var zoneBefore = UNMOVED;
  // Of the last step: where it would have gone, where it went, and when it landed on a collider.
  @if(colliders) var unhindered: vec3f;
  @if(colliders) var shift: vec3f;
  @if(colliders) var impact = NO_IMPACT;

  // Steps take the field from one place in the loop, so their rounding cannot depend on where a batch ends.
  loop {
    let watched = watchedZones(status);
    var news: u32;
    // Any bound will do. It spares the loop the guard that compilers add against running for ever.
    for (var round = 0; round < 4096; round++) {
      let field = fieldAfterStep(atStep(world, stepNumber), matter, position, motion.displacement);
      let gain = kick(field, motion.displacement, world.dt);
      var zone = zoneOf(world, field, position, motion.displacement + 0.5 * gain);
      @if(colliders && fates) zone |= select(0u, STRUCK_COLLIDER, impact < NO_IMPACT);
      news = select((zone ^ zoneBefore) & watched, 0u, zoneBefore == UNMOVED)
        | select(0u, FINISHED, stepNumber == lastStep);
      if (news != 0u) { break; }

      farthest = max(farthest, bitcast<i32>(dot(position, position)));
      @if(restrained) motion.displacement = restrainedStep(matter.material, field, motion.displacement, world.dt);
      @else motion.displacement += gain;
      @if(rolls) var ground = field.ground;
      @if(colliders) {
        let push = field.push - motion.displacement * (field.dragRate / world.dt);
        let contact = contactOf(slot, position, motion.displacement, matter.material.radius, push, world.dt);
        unhindered = motion.displacement;
        shift = contact.shift;
        impact = select(contact.impact, NO_IMPACT, (status & IN_CONTACT) != 0u);
        status = (status & ~IN_CONTACT) | select(0u, IN_CONTACT, contact.touched);
        motion.displacement = contact.displacement;
        @if(rolls) ground = select(ground, contact.normal, contact.touched);
      }
      @else let shift = motion.displacement;
      @if(rolls) record = rolled(record, ground, shift, matter.material.radius, world.dt);
      @if(aims) record = package::step::zones::approached(world, record, position, shift, stepNumber);
      position += shift;
      stepNumber++;
      zoneBefore = zone & REMEMBERED_ZONES;
      // A GPU stays in step with its neighbours by passing the test below each time round. SwiftShader
      // would execute all that follows each time, so it stays in this loop until it is needed.
      if (SKIPS_UNTAKEN_BRANCHES) { break; }
    }

    if (news == 0u) { continue; }

    let field = fieldAfterStep(atStep(world, stepNumber), matter, position, motion.displacement);
    var velocity = velocityFrom(field, motion.displacement, world.dt);
    @if(colliders) if ((status & IN_CONTACT) != 0u) { velocity = motion.displacement * (1.0 / world.dt); }
    if (news != FINISHED) {
      var step = Step(position, motion.displacement, zoneBefore, zoneBefore ^ news);
      @if(colliders) step.displacement = shift;
      var outcome = Outcome(FLYING, 1.0, position, velocity);
      @if(fates) outcome = outcomeOf(atStep(world, stepNumber - 1u), matter, step, velocity, field);
      @if(colliders && fates)
      if (((news & STRUCK_COLLIDER) != 0u) & (impact <= outcome.fraction)) {
        outcome = colliderLanding(atStep(world, stepNumber - 1u), matter, position - shift, unhindered, impact);
      }
      if ((news & OUT_OF_RANGE) != 0u) { outcome = Outcome(INVALID, 1.0, vec3f(), vec3f()); }

      // A first life that goes on after its fate can still turn out invalid.
      if (((status & FATE_BITS) == FLYING) | ((outcome.fate == INVALID) & (motion.counter == 0u))) {
        record.farthestSquared = bitcast<f32>(farthest);
        record = extendRecord(world, record, step, outcome, stepNumber);
        status = (status & ~FATE_BITS) | outcome.fate;
      }
      zoneBefore = UNMOVED;

      @if(respawns)
      if (outcome.fate != FLYING) {
        let next = beginLife(atStep(world, stepNumber), slot, motion.counter + 1u);
        position = next.place.position;
        motion = next.motion;
        @if(rolls) record = unrolled(record);
        @if(restrained) matter = matterOf(slot);
        status = (status & FATE_BITS) | next.place.status;
      }
      @else {
        var stops = outcome.fate == INVALID;
        @if(stopsAtFate) stops = outcome.fate != FLYING;
        if (stops) {
          position = outcome.position;
          velocity = outcome.velocity;
          motion = Motion(velocity, stepNumber);
          status |= STOPPED;
        }
      }
    }

    if ((news == FINISHED) | ((status & STOPPED) != 0u)) {
      status = (status & (FATE_BITS | STOPPED | EXIT_BITS | IN_CONTACT)) | colourBits(world, velocity, field);
      break;
    }
  }

  if ((status & FATE_BITS) == FLYING) {
    record.farthestSquared = max(bitcast<f32>(farthest), dot(position, position));
  }
  places[slot] = Place(position, status);
  motions[slot] = motion;
  records[slot] = record;
}
