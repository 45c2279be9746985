// Puts each particle at the head of its bucket, in a step that builds the lists.
import constants::{WORKGROUP_SIZE, SLOTS_PER_THREAD};
import package::collisions::bindings::{collisions, spheres, grid, bodyOf, isPresent};
import package::collisions::grid::{cellOf, keyOf, bucketOf, tagOf, tagFactorOf};

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(workgroup_id) workgroupId: vec3u, @builtin(local_invocation_index) thread: u32) {
  let first = workgroupId.x * WORKGROUP_SIZE * SLOTS_PER_THREAD;
  let end = min(first + WORKGROUP_SIZE * SLOTS_PER_THREAD, collisions.count) * grid.rebuilds;
  for (var index = first + thread; index < end; index += WORKGROUP_SIZE) {
    let position = spheres[index].position;
    let level = bodyOf(index).level;
    let key = keyOf(cellOf(position, level), level);
    if (isPresent(position)) { spheres[index].link = atomicExchange(&grid.words[bucketOf(key)], index) | tagOf(key, tagFactorOf()); }
  }
}
