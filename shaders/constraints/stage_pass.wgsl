// One stage of a large body's links. The cue is twice the stage, plus 1 in a step's first iteration.
import constants::WORKGROUP_SIZE;
import package::constraints::arguments::cue;
import package::topology::{itemsIn, solveItem};

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) thread: vec3u) {
  if (thread.x < itemsIn(cue / 2u)) { solveItem(cue / 2u, thread.x, cue % 2u == 1u); }
}
