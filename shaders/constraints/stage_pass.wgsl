// One stage of the links of large islands. `passIndex` is twice the stage, plus 1 in a step's first iteration.
import constants::WORKGROUP_SIZE;
import package::constraints::arguments::passIndex;
import package::generated::topology::{workItemsIn, solveWorkItem};

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) thread: vec3u) {
  let stage = passIndex / 2u;
  if (thread.x < workItemsIn(stage)) { solveWorkItem(stage, thread.x, passIndex % 2u == 1u); }
}
