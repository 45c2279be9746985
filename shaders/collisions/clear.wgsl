// Empties the grid's buckets, in a step that builds the lists.
import constants::WORKGROUP_SIZE;
import package::collisions::bindings::{collisions, grid, NO_INDEX};

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) thread: vec3u, @builtin(num_workgroups) groups: vec3u) {
  let end = collisions.buckets * grid.rebuilds;
  for (var bucket = thread.x; bucket < end; bucket += groups.x * WORKGROUP_SIZE) { grid.words[bucket] = NO_INDEX; }
}
