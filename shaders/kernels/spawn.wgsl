import constants::WORKGROUP_SIZE;
import package::common::bindings::{batch, places, motions, records};
import package::common::angles::azimuthTurns;
import package::step::spawn::beginLife;
import package::common::particle::Record;
import package::step::roll::unrolled;
import package::variation::worldOf;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) thread: vec3u) {
  if (thread.x >= batch.count) { return; }
  let slot = batch.firstSlot + thread.x;
  let first = beginLife(worldOf(slot), slot, 0u);
  let position = first.place.position;
  places[slot] = first.place;
  motions[slot] = first.motion;
  var record: Record;
  record.farthestSquared = dot(position, position);
  record.turnOffset = -azimuthTurns(position);
  @if(rolls) record = unrolled(record);
  @if(aims) record.nearestSquared = 1e38;
  records[slot] = record;
}
