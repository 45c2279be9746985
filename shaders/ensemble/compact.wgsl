// Lists the flights that have steps left, so that every lane of the next dispatch has work.
import constants::WORKGROUP_SIZE;
import package::common::bindings::{batch, places};
import package::ensemble::active_list::live;
import package::common::particle::STOPPED;
import package::variation::worldOf;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) thread: vec3u) {
  if (thread.x >= batch.count) { return; }
  let slot = batch.firstSlot + thread.x;
  if (((places[slot].status & STOPPED) == 0u) & (batch.firstStep < worldOf(slot).lastStep)) {
    live.slots[atomicAdd(&live.count, 1u)] = slot;
  }
}
