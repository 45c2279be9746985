// Rescales each displacement for a new dt, keeping the velocity.
import constants::WORKGROUP_SIZE;
import package::bindings::{sharedWorld, batch, places, motions};
import package::particle::STOPPED;
import package::scene::fieldAt;
import package::verlet::{velocityFrom, displacementFrom};

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) thread: vec3u) {
  if (thread.x >= batch.count) { return; }
  let slot = batch.firstSlot + thread.x;
  let place = places[slot];
  if ((place.status & STOPPED) != 0u) { return; }
  let field = fieldAt(sharedWorld.forces, place.position);
  let velocity = velocityFrom(field, motions[slot].displacement, sharedWorld.dt);
  motions[slot].displacement = displacementFrom(field, velocity, batch.newDt);
}
