import constants::WORKGROUP_SIZE;
import package::bindings::{batch, places, motions, records};
import package::circle::azimuthTurns;
import package::life::beginLife;
import package::particle::Record;
import package::variation::worldOf;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) thread: vec3u) {
  if (thread.x >= batch.count) { return; }
  let slot = batch.firstSlot + thread.x;
  let first = beginLife(worldOf(slot), slot, 0u);
  let position = first.place.position;
  places[slot] = first.place;
  motions[slot] = first.motion;
  records[slot] = Record(0.0, dot(position, position), 0, -azimuthTurns(position));
}
