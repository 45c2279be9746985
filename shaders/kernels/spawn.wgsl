// Starts the first life of a range of particles. An emitter's are left to wait for theirs.
import constants::WORKGROUP_SIZE;
import package::common::bindings::{positions, motions, records};
import package::generated::slot::worldOf;
import package::step::records::firstRecord;
import package::step::spawn::spawn;

struct Arguments {
  firstSlot: u32,
  count: u32,
}

@group(0) @binding(9) var<uniform> args: Arguments;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) thread: vec3u) {
  if (thread.x >= args.count) { return; }
  let slot = args.firstSlot + thread.x;
  let spawned = spawn(worldOf(slot), slot, 0u);
  positions[slot] = spawned.stored;
  motions[slot] = spawned.motion;
  records[slot] = firstRecord(spawned.stored.position, spawned.energy);
  @if(compensated) records[slot].positionLow = spawned.positionLow;
  @if(emits) package::step::emission::makeAbsent(slot, 0u, 0u);
}
