// Decides whether to build the lists anew, and with what skin. Neither choice changes any result.
import constants::NEAR_GAP;
import package::collisions::bindings::{collisions, grid};

// The skin's range, in least radii.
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
  grid.rebuilds = u32(2.0 * grid.travel >= grid.skin - 2.0 * NEAR_GAP * radius);
  if (grid.rebuilds == 0u) { return; }

  // A list that overflows costs a search at every step, and a skin that no step fits in costs a wider search for nothing.
  let overflows = atomicExchange(&grid.overflows, 0u);
  var factor = select(1.0, 1.25, (grid.age < LONG_LIFE) & (256u * overflows <= collisions.count));
  if ((32u * overflows > collisions.count) | (4.0 * moved > GREATEST_SKIN * radius)) { factor = 0.8; }
  grid.skin = clamp(grid.skin * factor, LEAST_SKIN * radius, GREATEST_SKIN * radius);
  grid.travel = 0.0;
  grid.age = 0u;
}
