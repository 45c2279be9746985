// Copies a partition's particles into `spheres`, and measures the longest move since the last copy.
import constants::{WORKGROUP_SIZE, FINITE_RANGE, SLOTS_PER_THREAD};
import package::collisions::bindings::{args, spheres, grid, ABSENT};
import package::common::bindings::{positions, motions};
import package::common::particle::{FATE_BITS, INVALID, STOPPED, HELD, hasFlag};

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(workgroup_id) workgroupId: vec3u, @builtin(local_invocation_index) thread: u32) {
  let first = workgroupId.x * WORKGROUP_SIZE * SLOTS_PER_THREAD;
  let end = min(first + WORKGROUP_SIZE * SLOTS_PER_THREAD, args.count);
  var longest = 0u;
  for (var slot = first + thread; slot < end; slot += WORKGROUP_SIZE) {
    let stored = positions[slot];
    let index = args.firstIndex + slot;
    let diverged = (stored.status & (FATE_BITS | STOPPED | HELD)) == (INVALID | STOPPED);
    let outOfRange = bitcast<u32>(dot(stored.position, stored.position)) >= bitcast<u32>(f32(FINITE_RANGE * FINITE_RANGE));
    let position = select(stored.position, vec3f(ABSENT), diverged | outOfRange);
    let moved = position - spheres[index].position;
    longest = max(longest, bitcast<u32>(dot(moved, moved)));
    spheres[index].position = position;
    // A stopped particle keeps its last velocity there.
    spheres[index].displacement = select(motions[slot].displacement, vec3f(), hasFlag(stored.status, STOPPED));
  }
  // Most threads need only read the atomic.
  if (longest > atomicLoad(&grid.longestMove)) { atomicMax(&grid.longestMove, longest); }
}
