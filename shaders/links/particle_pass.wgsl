// What a linked particle does between two rounds of links: it completes one step, and predicts the next.
import constants::PARKING_DISTANCE;
import package::bindings::{atStep, sharedWorld, batch, places, motions, records};
import package::contact::{contactOf, NO_IMPACT};
import package::fates::{Step, Outcome, outcomeOf, colliderLanding};
import package::field::{OUT_OF_RANGE, STRUCK_COLLIDER};
import package::links::plan::goals;
import package::matter::{matterOf, fieldAfterStep, restrainedStep, isConstrained, reportedVelocity};
import package::particle::{Place, Motion, FLYING, INVALID};
import package::particle::{FATE_BITS, STOPPED, EXIT_BITS, IN_CONTACT, HELD, LINKED, ZONE_SHIFT};
import package::roll::rolled;
import package::scene::fieldAt;
import package::verlet::kick;
import package::zones::{REMEMBERED_ZONES, zoneOf, extendRecord, colourBits};

// A held particle covers an equal part of what is left of its way at each step.
fn glide(slot: u32, position: vec3f, stepsTaken: u32) -> vec3f {
  let goal = goals[slot];
  let left = select(1u, goal.arrival - stepsTaken, goal.arrival > stepsTaken);
  return select((goal.position - position) / f32(left), vec3f(), goal.arrival == 0u);
}

// `done` counts the batch's steps whose links are solved. The first pass completes none, and the last predicts none.
fn passParticle(slot: u32, done: u32) {
  let place = places[slot];
  var status = place.status;
  if ((status & (LINKED | STOPPED)) != LINKED) { return; }
  let matter = matterOf(slot);
  let stepsTaken = batch.firstStep + done;
  let world = atStep(sharedWorld, stepsTaken);
  let worldBefore = atStep(sharedWorld, stepsTaken - 1u);
  let held = (status & HELD) != 0u;
  let unhindered = motions[slot].displacement;
  var displacement = unhindered;
  var shift = select(vec3f(), unhindered, done > 0u);
  var impact = NO_IMPACT;
  @if(rolls) var ground = fieldAt(worldBefore.forces, place.position).ground;

  @if(colliders)
  if ((done > 0u) & !held) {
    let push = fieldAt(worldBefore.forces, place.position).push;
    let contact = contactOf(slot, place.position, unhindered, matter.material.radius, push, world.dt);
    shift = contact.shift;
    @if(rolls) ground = select(ground, contact.normal, contact.touched);
    displacement = contact.displacement;
    impact = select(contact.impact, NO_IMPACT, (status & IN_CONTACT) != 0u);
    status = (status & ~IN_CONTACT) | select(0u, IN_CONTACT, contact.touched);
  }
  @if(rolls) if (done > 0u) { records[slot] = rolled(records[slot], ground, shift, matter.material.radius, world.dt); }
  let position = place.position + shift;
  let field = fieldAfterStep(world, matter, position, displacement);
  let stride = displacement + 0.5 * kick(field, displacement, world.dt);
  let zone = zoneOf(world, field, position, stride) | select(0u, STRUCK_COLLIDER, impact < NO_IMPACT);
  let zoneBefore = (status >> ZONE_SHIFT) & REMEMBERED_ZONES;
  let lost = (done > 0u) & ((zone & OUT_OF_RANGE) != 0u);

  if (lost | ((done > 0u) & ((status & FATE_BITS) == FLYING))) {
    var record = records[slot];
    var outcome = Outcome(FLYING, 1.0, position, vec3f());
    if (zone != zoneBefore) {
      let step = Step(position, shift, zoneBefore, zone);
      @if(fates) if (!held) { outcome = outcomeOf(worldBefore, matter, step, stride * (1.0 / world.dt), field); }
      @if(colliders && fates)
      if (impact <= outcome.fraction) { outcome = colliderLanding(worldBefore, matter, place.position, unhindered, impact); }
      if (lost) { outcome = Outcome(INVALID, 1.0, vec3f(), vec3f()); }
      record = extendRecord(world, record, step, outcome, stepsTaken);
      status = (status & ~FATE_BITS) | outcome.fate;
    }
    record.farthestSquared = max(record.farthestSquared, dot(outcome.position, outcome.position));
    record.laps = select(record.laps, i32(stepsTaken), lost);
    records[slot] = record;
  }
  if (lost) {
    places[slot] = Place(vec3f(PARKING_DISTANCE, 0.0, 0.0), INVALID | STOPPED | LINKED);
    motions[slot] = Motion();
    return;
  }

  status = (status & (FATE_BITS | EXIT_BITS | IN_CONTACT | HELD | LINKED)) | ((zone & REMEMBERED_ZONES) << ZONE_SHIFT);
  if (done == batch.steps) {
    let velocity = reportedVelocity(field, displacement, world.dt, isConstrained(status, stepsTaken));
    status |= colourBits(world, velocity, field);
  } else if (held) {
    displacement = glide(slot, position, stepsTaken);
  } else {
    displacement = restrainedStep(matter.material, field, displacement, world.dt);
  }
  places[slot] = Place(position, status);
  motions[slot].displacement = displacement;
}
