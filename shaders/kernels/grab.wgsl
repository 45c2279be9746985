// Takes hold of one particle, or lets it go.
import package::common::bindings::{atStep, sharedWorld, batch, places, motions, records};
import package::step::fates::seamCrossing;
import package::common::properties::{lightnessOf, isConstrained, displacementFor};
import package::common::particle::{Place, Motion, FLYING, FATE_BITS, STOPPED, EXIT_BITS, IN_CONTACT, HELD, LINKED};

fn release(slot: u32, place: Place) {
  let status = place.status & ~(HELD | STOPPED | IN_CONTACT);
  places[slot].status = status;
  motions[slot].displacement = select(
    displacementFor(atStep(sharedWorld, batch.firstStep), slot, place.position, batch.aim),
    batch.aim * sharedWorld.dt,
    isConstrained(status, batch.firstStep),
  );
  if ((status & LINKED) != 0u) { motions[slot].counter = bitcast<u32>(lightnessOf(slot)); }
}

fn carry(slot: u32, place: Place) {
  if ((place.status & FATE_BITS) == FLYING) {
    records[slot].laps += seamCrossing(place.position, batch.aim, place.position.x < 0.0);
    records[slot].farthestSquared = max(records[slot].farthestSquared, dot(batch.aim, batch.aim));
  }
  places[slot] = Place(batch.aim, (place.status & (FATE_BITS | EXIT_BITS)) | HELD | STOPPED);
  motions[slot].displacement = vec3f();
}

@compute @workgroup_size(1)
fn main() {
  let slot = batch.firstSlot;
  let place = places[slot];
  let held = (place.status & HELD) != 0u;
  if (batch.releases != 0u) {
    if (held) { release(slot, place); }
  } else if (!held & ((place.status & STOPPED) != 0u)) {
    return;
  } else if ((place.status & LINKED) == 0u) {
    carry(slot, place);
  } else if (!held) {
    // The link solver takes it to its goal.
    places[slot].status |= HELD;
    motions[slot] = Motion();
  }
}
