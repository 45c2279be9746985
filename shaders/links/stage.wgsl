// One stage of a large body's links. The cue is twice the stage, plus 1 in a step's first iteration.
import constants::WORKGROUP_SIZE;
import package::bindings::batch;
import package::links::cue::cue;
import package::links::plan::Span;
import package::topology::{itemsIn, solveItem};

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) thread: vec3u) {
  let span = Span(0u, batch.count);
  if (thread.x < itemsIn(cue / 2u, span)) { solveItem(cue / 2u, thread.x, span, cue % 2u == 1u); }
}
