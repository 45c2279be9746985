// One pass over a large body's particles. The cue is the number of steps done.
import constants::{WORKGROUP_SIZE, BEAD_COUNT};
import package::common::bindings::batch;
import package::constraints::thread_particles::passThroughMemory;
import package::constraints::arguments::cue;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) thread: vec3u) {
  if (BEAD_COUNT * thread.x < batch.count) { passThroughMemory(BEAD_COUNT * thread.x, cue); }
}
