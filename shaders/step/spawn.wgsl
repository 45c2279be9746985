// Starts a life: asks the body for the particle's initial state, and turns that into what is stored.
import package::common::bindings::{World, anchors};
import package::common::force_sample::{VelocityPredictor, energyOf};
import package::common::particle::{PositionStatus, Motion, Anchor, EXIT_SHIFT, STOPPED, HELD, LINKED};
import package::common::verlet::displacementFrom;
import package::generated::slot::initialStateOf;
import package::step::properties::{propertiesOf, forcesOn};

struct Spawned {
  stored: PositionStatus,
  motion: Motion,
  positionLow: vec3f,
  // Per unit mass, in m²/s².
  energy: f32,
}

fn spawn(world: World, slot: u32, life: u32) -> Spawned {
  let initial = initialStateOf(world, slot, life);
  @if(restrained) anchors[slot] = Anchor(initial.position, initial.inverseMassScale);
  @if(collides) package::common::bindings::records[slot].accumulated.contactAcceleration = vec3f();
  let status = (initial.exit << EXIT_SHIFT) | select(0u, LINKED, initial.linked);
  let forces = forcesOn(world, propertiesOf(slot), initial.position, VelocityPredictor(initial.velocity, 0.0));
  if (initial.inverseMassScale == 0.0) {
    // A pin is held. A linked pin does not count as stopped, since it can be moved and its links then follow.
    let pinned = status | HELD | select(STOPPED, 0u, initial.linked);
    return Spawned(PositionStatus(initial.position, pinned), Motion(), initial.positionLow, energyOf(forces, vec3f()));
  }
  let displacement = displacementFrom(forces, initial.velocity, world.dt);
  let payload = select(life, bitcast<u32>(initial.inverseMassScale), initial.linked);
  return Spawned(PositionStatus(initial.position, status), Motion(displacement, payload), initial.positionLow, energyOf(forces, initial.velocity));
}
