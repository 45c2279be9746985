// Ropes, in red-black order: stage 0 has the even links of each, and stage 1 the odd ones. A work item is one link,
// and a link's index is the slot of its first end.
import constants::ISLAND_SIZE;
import package::constraints::arguments::args;
import package::constraints::bindings::solver;
import package::constraints::xpbd::solveLink;

// The number of even links in a rope, which is never less than that of odd ones.
const ITEMS_PER_ROPE = ISLAND_SIZE / 2u;

fn workItemsIn(stage: u32) -> u32 {
  return (args.count + ISLAND_SIZE - 1u) / ISLAND_SIZE * ITEMS_PER_ROPE;
}

fn solveWorkItem(stage: u32, item: u32, firstIteration: bool) {
  let withinRope = 2u * (item % ITEMS_PER_ROPE) + stage;
  let slot = (item / ITEMS_PER_ROPE) * ISLAND_SIZE + withinRope;
  if ((withinRope + 1u < ISLAND_SIZE) & (slot + 1u < args.count)) {
    @if(tears) if (!package::constraints::breakage::isIntact(32u * slot)) { return; }
    solveLink(slot, slot + 1u, solver.groups[0], slot, firstIteration);
  }
}
