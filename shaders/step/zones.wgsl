// What free and linked particles share at the end of a step: zone bits, records and the colours in the status word.
import constants::FINITE_RANGE;
import package::common::bindings::World;
import package::common::angles::azimuthTurns;
import package::step::fates::{Step, Outcome, seamCrossing};
import package::common::field::{Field, WEST, BELOW, TOUCHING, ESCAPING, OUT_OF_RANGE, STRUCK_COLLIDER};
import package::common::particle::{Record, FLYING, UNBOUND, DETACHED, SPEED_BITS};

// The others are left out, so that they count as a change for as long as they are set.
const REMEMBERED_ZONES = WEST | BELOW | TOUCHING;
const ALL_ZONES = REMEMBERED_ZONES | ESCAPING | OUT_OF_RANGE | STRUCK_COLLIDER;

// `stride` is velocity × dt, which the step has at hand.
fn isUnbound(world: World, stride: vec3f, field: Field) -> bool {
  let free = stride + field.frameVelocity * world.dt;
  return dot(free, free) > (world.escapeEnergy - (field.potential + field.outerPotential)) * (2.0 * world.dt * world.dt);
}

fn zoneOf(world: World, field: Field, position: vec3f, stride: vec3f) -> u32 {
  let distanceSquared = dot(position, position);
  // Compared as integers, which also catches the NaN and infinity that float comparisons may assume away.
  let outOfRange = bitcast<u32>(distanceSquared) >= bitcast<u32>(f32(FINITE_RANGE * FINITE_RANGE));
  var zone = select(0u, WEST, position.x < 0.0) | select(0u, OUT_OF_RANGE, outOfRange);
  @if(fates) {
    let leaving = (distanceSquared > world.escapeRadiusSquared) & (dot(position, stride) > 0.0);
    zone |= field.zone | select(0u, ESCAPING, leaving & isUnbound(world, stride, field));
  }
  return zone;
}

fn extendRecord(world: World, old: Record, step: Step, outcome: Outcome, stepNumber: u32) -> Record {
  var record = old;
  record.laps += seamCrossing(step.end - step.displacement, outcome.position, (step.zoneBefore & WEST) != 0u);
  if (outcome.fate != FLYING) {
    record.fateTime = world.epochTime + (f32(stepNumber - 1u - world.epochStep) + outcome.fraction) * world.dt;
    record.farthestSquared = max(record.farthestSquared, dot(outcome.position, outcome.position));
    record.turnOffset += azimuthTurns(outcome.position);
  }
  return record;
}

@if(aims)
fn approached(world: World, old: Record, start: vec3f, shift: vec3f, stepsTaken: u32) -> Record {
  var record = old;
  let way = world.aimedAt - start;
  let share = saturate(dot(way, shift) / (dot(shift, shift) + 1e-30));
  let missSquared = dot(way - share * shift, way - share * shift);
  record.nearestTime = select(record.nearestTime, (f32(stepsTaken) + share) * world.dt, missSquared < record.nearestSquared);
  record.nearestSquared = min(record.nearestSquared, missSquared);
  return record;
}

// The bits of the status word that drawing colours by.
fn colourBits(world: World, velocity: vec3f, field: Field) -> u32 {
  let outruns = 0.5 * dot(velocity, velocity) + field.potential > world.escapeEnergy;
  let outweighed = dot(field.outerPush, field.outerPush) > dot(field.attraction, field.attraction);
  return select(0u, UNBOUND, isUnbound(world, velocity * world.dt, field))
    | select(0u, DETACHED, outruns | outweighed)
    | (bitcast<u32>(dot(velocity, velocity)) & SPEED_BITS);
}
