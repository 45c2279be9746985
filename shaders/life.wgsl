import package::bindings::World;
import package::field::Pace;
import package::matter::{keyOf, matterOf, fieldOn};
import package::particle::{Place, Motion, EXIT_SHIFT, STOPPED};
import package::scene::start;
import package::verlet::displacementFrom;

struct Life {
  place: Place,
  motion: Motion,
}

fn beginLife(world: World, slot: u32, life: u32) -> Life {
  let begun = start(world.forces, keyOf(world, slot, life));
  let status = begun.exit << EXIT_SHIFT;
  // A pin has stopped before its first step.
  if (begun.lightness == 0.0) { return Life(Place(begun.position, status | STOPPED), Motion()); }
  let field = fieldOn(world, matterOf(world, slot, life), begun.position, Pace(begun.velocity, 0.0));
  return Life(Place(begun.position, status), Motion(displacementFrom(field, begun.velocity, world.dt), life));
}
