// A whole batch in one dispatch, for pieces so small that one workgroup can take them. Barriers part the passes.
import constants::TEAM_SIZE;
import package::bindings::batch;
import package::links::particle_pass::passParticle;
import package::links::plan::{Span, plan};
import package::topology::{itemsIn, solveItem};

@compute @workgroup_size(TEAM_SIZE)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let first = group.x * plan.share;
  let span = Span(first, min(first + plan.share, batch.count));
  for (var done = 0u; done <= batch.steps; done++) {
    for (var slot = first + lane; slot < span.end; slot += TEAM_SIZE) { passParticle(slot, done); }
    storageBarrier();
    let stages = select(plan.iterations * plan.stageCount, 0u, done == batch.steps);
    for (var turn = 0u; turn < stages; turn++) {
      let stage = turn % plan.stageCount;
      let items = itemsIn(stage, span);
      for (var item = lane; item < items; item += TEAM_SIZE) { solveItem(stage, item, span, turn == stage); }
      storageBarrier();
    }
  }
}
