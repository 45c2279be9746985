// Long ropes: the even links of each, then the odd ones. A link is known by the slot of its first end.
import constants::PIECE_SIZE;
import package::common::bindings::batch;
import package::constraints::xpbd::solveLink;
import package::constraints::bindings::plan;

// Even links in one rope.
const ITEMS_PER_PIECE = PIECE_SIZE / 2u;

fn itemsIn(stage: u32) -> u32 {
  return (batch.count + PIECE_SIZE - 1u) / PIECE_SIZE * ITEMS_PER_PIECE;
}

fn solveItem(stage: u32, item: u32, firstIteration: bool) {
  let withinPiece = 2u * (item % ITEMS_PER_PIECE) + stage;
  let slot = (item / ITEMS_PER_PIECE) * PIECE_SIZE + withinPiece;
  if ((withinPiece + 1u < PIECE_SIZE) & (slot + 1u < batch.count)) {
    solveLink(slot, slot + 1u, plan.kinds[0], slot, firstIteration);
  }
}
