import package::bindings::{World, batch};
import package::particle::{Place, Motion, EXIT_SHIFT};
import package::random::LifeKey;
import package::scene::{fieldAt, start};
import package::verlet::displacementFrom;

struct Life {
  place: Place,
  motion: Motion,
}

fn beginLife(world: World, slot: u32, life: u32) -> Life {
  let begun = start(world.forces, LifeKey(world.seed, batch.bodyIndex, batch.firstIndex + slot, life));
  let displacement = displacementFrom(fieldAt(world.forces, begun.position), begun.velocity, world.dt);
  return Life(Place(begun.position, begun.exit << EXIT_SHIFT), Motion(displacement, life));
}
