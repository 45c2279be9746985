// Rescales each displacement for a new dt, keeping the velocity.
import constants::WORKGROUP_SIZE;
import package::common::bindings::{atStep, sharedWorld, batch, places, motions};
import package::common::properties::{matterOf, fieldAfterStep, isConstrained};
import package::common::particle::STOPPED;
import package::common::verlet::{velocityFrom, displacementFrom};

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) thread: vec3u) {
  if (thread.x >= batch.count) { return; }
  let slot = batch.firstSlot + thread.x;
  let place = places[slot];
  if ((place.status & STOPPED) != 0u) { return; }
  let motion = motions[slot];
  if (isConstrained(place.status, batch.firstStep)) {
    motions[slot].displacement = motion.displacement * (batch.newDt / sharedWorld.dt);
    return;
  }
  let field = fieldAfterStep(atStep(sharedWorld, batch.firstStep), matterOf(slot), place.position, motion.displacement);
  let velocity = velocityFrom(field, motion.displacement, sharedWorld.dt);
  motions[slot].displacement = displacementFrom(field, velocity, batch.newDt);
}
