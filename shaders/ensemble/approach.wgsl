// Reads back each shot's closest approach to the target: its distance in m and its time in s.
import constants::WORKGROUP_SIZE;
import package::common::bindings::{batch, records};

@group(1) @binding(0) var<storage, read_write> approaches: array<vec2f>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) thread: vec3u) {
  if (thread.x >= batch.count) { return; }
  let slot = batch.firstSlot + thread.x;
  approaches[slot] = vec2f(sqrt(records[slot].nearestSquared), records[slot].nearestTime);
}
