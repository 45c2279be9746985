// A bead is a linked particle in a thread's registers. Between two rounds of links it takes a pass, which completes
// one step and predicts the next.
import constants::PARKING_DISTANCE;
import package::common::bindings::{World, atStep, motions, records};
import package::contact::resolve::{contactOf, NO_IMPACT};
import package::step::fates::{Step, Outcome, outcomeOf, colliderLanding};
import package::common::field::{OUT_OF_RANGE, STRUCK_COLLIDER};
import package::constraints::xpbd::End;
import package::constraints::bindings::goals;
import package::common::properties::{matterFrom, fieldAfterStep, restrainedStep, isConstrained, reportedVelocity};
import package::common::particle::{Material, FLYING, INVALID};
import package::common::particle::{FATE_BITS, STOPPED, EXIT_BITS, IN_CONTACT, HELD, LINKED, ZONE_SHIFT};
import package::step::roll::rolled;
import package::scene::fieldAt;
import package::common::verlet::{kick, velocityFrom};
import package::step::zones::{REMEMBERED_ZONES, zoneOf, extendRecord, colourBits};

const ZONE_BITS = REMEMBERED_ZONES << ZONE_SHIFT;

// What the beads of one pass share. The first pass of a batch completes no step, and the last predicts none.
struct Moment {
  world: World,
  material: Material,
  stepsTaken: u32,
  completes: bool,
  predicts: bool,
}

struct Bead {
  end: End,
  status: u32,
  // Squared; the bits of positive floats sort as integers.
  farthest: i32,
}

// What a pass leaves for a closer look.
struct Passage {
  needsLook: bool,
  shift: vec3f,
  statusBefore: u32,
  zone: u32,
  // Where the step would have gone but for the colliders, how it goes on, and when it landed on one.
  @if(colliders) unhindered: vec3f,
  @if(colliders) onward: vec3f,
  @if(colliders) impact: f32,
}

struct Passed {
  bead: Bead,
  passage: Passage,
}

// It is spared all that is rare, so that it has no branch.
fn passBead(moment: Moment, slot: u32, before: Bead) -> Passed {
  let world = atStep(moment.world, moment.stepsTaken);
  let matter = matterFrom(moment.material, slot);
  let alive = (before.status & (LINKED | STOPPED)) == LINKED;
  let held = (before.status & HELD) != 0u;
  let moves = alive & moment.completes;
  var status = before.status;
  var displacement = before.end.displacement;
  var passage: Passage;
  passage.shift = select(vec3f(), displacement, moves);

  @if(colliders || rolls) let left = fieldAt(atStep(moment.world, moment.stepsTaken - 1u).forces, before.end.position);
  @if(rolls) var ground = left.ground;
  @if(colliders) {
    passage.unhindered = displacement;
    passage.impact = NO_IMPACT;
    if (moves & !held) {
      let contact = contactOf(slot, before.end.position, displacement, matter.material.radius, left.push, world.dt);
      passage.shift = contact.shift;
      @if(rolls) ground = select(ground, contact.normal, contact.touched);
      displacement = contact.displacement;
      passage.impact = select(contact.impact, NO_IMPACT, (status & IN_CONTACT) != 0u);
      status = (status & ~IN_CONTACT) | select(0u, IN_CONTACT, contact.touched);
    }
    passage.onward = displacement;
  }
  @if(rolls) if (moves) { records[slot] = rolled(records[slot], ground, passage.shift, matter.material.radius, world.dt); }

  let position = before.end.position + passage.shift;
  let field = fieldAfterStep(world, matter, position, displacement);
  let gain = kick(field, displacement, world.dt);
  passage.statusBefore = before.status;
  passage.zone = zoneOf(world, field, position, displacement + 0.5 * gain);
  @if(colliders) passage.zone |= select(0u, STRUCK_COLLIDER, passage.impact < NO_IMPACT);
  let flies = moves & ((status & FATE_BITS) == FLYING);
  // Multiplied, since SwiftShader shifts one lane at a time.
  let zoneBits = passage.zone * (1u << ZONE_SHIFT);
  let changed = (flies & (zoneBits != (status & ZONE_BITS))) | (moves & ((passage.zone & OUT_OF_RANGE) != 0u));
  passage.needsLook = changed | (alive & held & moment.predicts);
  let farthest = max(before.farthest, select(0, bitcast<i32>(dot(position, position)), flies & !changed));

  status = (status & (FATE_BITS | EXIT_BITS | IN_CONTACT | HELD | LINKED)) | (zoneBits & ZONE_BITS);
  @if(restrained) let predicted = restrainedStep(matter.material, field, displacement, world.dt);
  @else let predicted = displacement + gain;
  let end = End(position, select(displacement, predicted, alive & moment.predicts), before.end.lightness);
  return Passed(Bead(end, select(before.status, status, alive), farthest), passage);
}

// A held particle covers an equal part of what is left of its way at each step.
fn glide(slot: u32, position: vec3f, stepsTaken: u32) -> vec3f {
  let goal = goals[slot];
  let left = select(1u, goal.arrival - stepsTaken, goal.arrival > stepsTaken);
  return select((goal.position - position) / f32(left), vec3f(), goal.arrival == 0u);
}

fn outcomeOfPassage(moment: Moment, slot: u32, step: Step, passage: Passage) -> Outcome {
  let world = atStep(moment.world, moment.stepsTaken);
  let worldBefore = atStep(moment.world, moment.stepsTaken - 1u);
  let matter = matterFrom(moment.material, slot);
  @if(colliders) let onward = passage.onward;
  @else let onward = passage.shift;
  let field = fieldAfterStep(world, matter, step.end, onward);
  let outcome = outcomeOf(worldBefore, matter, step, velocityFrom(field, onward, world.dt), field);
  @if(colliders)
  if (passage.impact <= outcome.fraction) {
    return colliderLanding(worldBefore, matter, step.end - passage.shift, passage.unhindered, passage.impact);
  }
  return outcome;
}

// The rest of a pass, for a bead that has changed zone or is held.
fn lookCloser(moment: Moment, slot: u32, passed: Passed) -> Bead {
  var bead = passed.bead;
  let passage = passed.passage;
  let position = bead.end.position;
  let held = (bead.status & HELD) != 0u;
  let lost = moment.completes & ((passage.zone & OUT_OF_RANGE) != 0u);
  let flies = moment.completes & ((bead.status & FATE_BITS) == FLYING);
  let zoneBefore = (passage.statusBefore & ZONE_BITS) >> ZONE_SHIFT;
  if (lost | (flies & (passage.zone != zoneBefore))) {
    let step = Step(position, passage.shift, zoneBefore, passage.zone);
    var outcome = Outcome(FLYING, 1.0, position, vec3f());
    @if(fates) if (!held) { outcome = outcomeOfPassage(moment, slot, step, passage); }
    if (lost) { outcome = Outcome(INVALID, 1.0, vec3f(), vec3f()); }
    let record = extendRecord(moment.world, records[slot], step, outcome, moment.stepsTaken);
    records[slot].fateTime = record.fateTime;
    records[slot].laps = select(record.laps, i32(moment.stepsTaken), lost);
    records[slot].turnOffset = record.turnOffset;
    bead.farthest = max(bead.farthest, bitcast<i32>(dot(outcome.position, outcome.position)));
    bead.status = (bead.status & ~FATE_BITS) | outcome.fate;
  }
  if (held & moment.predicts) { bead.end.displacement = glide(slot, position, moment.stepsTaken); }
  if (lost) {
    bead.end = End(vec3f(PARKING_DISTANCE, 0.0, 0.0), vec3f(), 0.0);
    bead.status = INVALID | STOPPED | LINKED;
    motions[slot].counter = 0u;
  }
  return bead;
}

// The status with which a bead ends a batch.
fn coloured(moment: Moment, slot: u32, bead: Bead) -> u32 {
  let world = atStep(moment.world, moment.stepsTaken);
  let field = fieldAfterStep(world, matterFrom(moment.material, slot), bead.end.position, bead.end.displacement);
  let velocity = reportedVelocity(field, bead.end.displacement, world.dt, isConstrained(bead.status, moment.stepsTaken));
  return bead.status | select(0u, colourBits(world, velocity, field), (bead.status & STOPPED) == 0u);
}
