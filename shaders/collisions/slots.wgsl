// A software adapter runs a kernel's whole code for each thread. So where few particles need that code, a thread takes
// SLOTS_PER_THREAD slots, marks those that do, and loops over them.
import constants::{WORKGROUP_SIZE, SLOTS_PER_THREAD};
import package::collisions::bindings::{args, spheres, grid};

// A bit for each of a thread's slots, from `first` on, whose summary has all of these flags. Only an overflow sets any.
fn slotsWith(flags: u32, first: u32) -> u32 {
  let hasWork = (flags == 0u) || (atomicLoad(&grid.overflows) != 0u);
  let end = select(0u, min(first + WORKGROUP_SIZE * SLOTS_PER_THREAD, args.count), hasWork);
  var marked = 0u;
  var bit = 1u;
  for (var slot = first; slot < end; slot += WORKGROUP_SIZE) {
    marked |= select(0u, bit, (spheres[args.firstIndex + slot].summary & flags) == flags);
    bit += bit;
  }
  return marked;
}
