// Leaves trails, by scaling the last frame's counts down where they would otherwise be cleared.
import constants::{WORKGROUP_SIZE, ITEMS_PER_WORKGROUP};
import package::draw::common::frame::frame;

@group(0) @binding(1) var<storage, read_write> counts: array<i32>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let decay = frame.trailDecay;
  let first = group.x * ITEMS_PER_WORKGROUP;
  let end = min(first + ITEMS_PER_WORKGROUP, arrayLength(&counts));
  for (var word = first + lane; word < end; word += WORKGROUP_SIZE) {
    let count = counts[word];
    if (count != 0) { counts[word] = i32(f32(count) * decay); }
  }
}
