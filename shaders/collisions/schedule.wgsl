// Decides whether to build the lists anew, and with what skin. Neither choice changes any result.
import constants::NEAR_GAP;
import package::collisions::bindings::{collisions, grid};

// The skin, in least radii.
const FIRST_SKIN = 0.5;
const LEAST_SKIN = 0.1;
const GREATEST_SKIN = 2.0;
// Lists that last this many steps gain little from a thicker skin.
const LONG_LIFE = 24u;

@compute @workgroup_size(1)
fn main() {
  let moved = sqrt(bitcast<f32>(atomicExchange(&grid.longestMove, 0u)));
  let radius = collisions.leastRadius;
  grid.travel += moved;
  grid.age++;
  // A list that overflows costs a search at every step.
  let overflows = atomicLoad(&grid.overflows);
  let isTooThick = (overflows > collisions.count / 64u) & (grid.skin > LEAST_SKIN * radius);
  grid.rebuilds = u32(isTooThick | (2.0 * grid.travel >= grid.skin - 2.0 * NEAR_GAP * radius));
  if (grid.rebuilds == 0u) { return; }

  var factor = select(1.0, 1.25, (grid.age < LONG_LIFE) & (overflows <= collisions.count / 1024u));
  // A skin that no step fits in costs a wider search for nothing.
  if (isTooThick | (4.0 * moved > GREATEST_SKIN * radius)) { factor = 0.8; }
  grid.skin = select(clamp(grid.skin * factor, LEAST_SKIN * radius, GREATEST_SKIN * radius), FIRST_SKIN * radius, grid.skin == 0.0);
  atomicStore(&grid.overflows, 0u);
  grid.travel = 0.0;
  grid.age = 0u;
}
