// Trails: the counts of earlier frames fade instead of being cleared.
import constants::WORKGROUP_SIZE;
import package::draw::frame::frame;

@group(0) @binding(1) var<storage, read_write> counts: array<u32>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) thread: vec3u, @builtin(num_workgroups) groups: vec3u) {
  let share = frame.trailShare;
  let words = arrayLength(&counts);
  for (var word = thread.x; word < words; word += groups.x * WORKGROUP_SIZE) {
    let count = counts[word];
    if (count != 0u) { counts[word] = u32(f32(count) * share); }
  }
}
