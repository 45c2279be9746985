// A whole batch in one dispatch, for a cloth or a graph so small that one workgroup can take it.
import constants::{TEAM_SIZE, BEAD_COUNT};
import package::common::bindings::batch;
import package::constraints::thread_particles::passThroughMemory;
import package::constraints::bindings::plan;
import package::topology::{itemsIn, solveItem};

@compute @workgroup_size(TEAM_SIZE)
fn main(@builtin(local_invocation_index) lane: u32) {
  let turns = plan.iterations * plan.stageCount;
  var done = 0u;
  loop {
    for (var first = BEAD_COUNT * lane; first < batch.count; first += BEAD_COUNT * TEAM_SIZE) {
      passThroughMemory(first, done);
    }
    if (done == batch.steps) { break; }
    storageBarrier();
    var turn = 0u;
    loop {
      let stage = turn % plan.stageCount;
      let items = itemsIn(stage);
      for (var item = lane; item < items; item += TEAM_SIZE) { solveItem(stage, item, turn == stage); }
      storageBarrier();
      turn++;
      continuing { break if (turn == turns); }
    }
    done++;
  }
}
