// Reads back each aimed shot's closest approach to the target.
import constants::WORKGROUP_SIZE;
import package::common::bindings::records;

struct Arguments {
  firstSlot: u32,
  count: u32,
}

@group(0) @binding(9) var<uniform> args: Arguments;

struct ClosestApproach {
  miss: f32, // m
  time: f32, // s
}

@group(1) @binding(0) var<storage, read_write> approaches: array<ClosestApproach>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) thread: vec3u) {
  if (thread.x >= args.count) { return; }
  let slot = args.firstSlot + thread.x;
  approaches[slot] = ClosestApproach(sqrt(records[slot].closestSquared), records[slot].closestTime);
}
