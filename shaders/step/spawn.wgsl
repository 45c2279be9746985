import package::common::bindings::{World, anchors};
import package::common::properties::displacementFor;
import package::common::particle::{Place, Motion, Anchor, EXIT_SHIFT, STOPPED, HELD, LINKED};
import package::variation::startOf;

struct Life {
  place: Place,
  motion: Motion,
}

fn beginLife(world: World, slot: u32, life: u32) -> Life {
  let begun = startOf(world, slot, life);
  @if(restrained) anchors[slot] = Anchor(begun.position, begun.lightness);
  let status = (begun.exit << EXIT_SHIFT) | select(0u, LINKED, begun.linked);
  if (begun.lightness == 0.0) {
    return Life(Place(begun.position, status | HELD | select(STOPPED, 0u, begun.linked)), Motion());
  }
  let counter = select(life, bitcast<u32>(begun.lightness), begun.linked);
  return Life(Place(begun.position, status), Motion(displacementFor(world, slot, begun.position, begun.velocity), counter));
}
