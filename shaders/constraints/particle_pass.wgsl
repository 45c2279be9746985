// One pass over the particles of large islands. `passIndex` is the number of the batch's steps whose links are solved.
import constants::{WORKGROUP_SIZE, PARTICLES_PER_THREAD};
import package::constraints::arguments::{args, passIndex};
import package::constraints::thread_particles::runPassThroughMemory;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) thread: vec3u) {
  let firstSlot = PARTICLES_PER_THREAD * thread.x;
  if (firstSlot < args.count) { runPassThroughMemory(firstSlot, passIndex); }
}
