// What a stored particle's state is to a user: its position, velocity and energy at one instant.
import package::common::bindings::{atStep, sharedWorld, partitionInfo, positions, motions, records};
import package::common::force_sample::{Instant, energyOf};
import package::common::particle::{STOPPED, HELD, LINKED, hasFlag};
import package::step::properties::{propertiesOf, forcesFromDisplacement, linksHaveActed, isConstrained, reportedVelocity};

struct ObservedState {
  position: vec3f, // m
  velocity: vec3f, // m/s
  // Per unit mass, in m²/s².
  energy: f32,
  time: Instant,
}

// A particle that a fate has stopped keeps the state of that instant. The kernel needs the condition `observes`.
fn observe(slot: u32, stepsTaken: u32) -> ObservedState {
  let stored = positions[slot];
  let motion = motions[slot];
  var world = atStep(sharedWorld, stepsTaken);
  @if(dependsOnTime)
  if ((stored.status & (STOPPED | HELD)) == STOPPED) {
    world.forces.time = Instant(0u, (records[slot].fateTime - world.epochTime) / world.dt);
  }
  let forces = forcesFromDisplacement(world, propertiesOf(slot), stored.position, motion.displacement);
  // A holdBack of 1 freezes a particle, though links can still move it.
  let frozen = (partitionInfo.material.holdBackFactor == 0.0) & !(hasFlag(stored.status, LINKED) & linksHaveActed(stepsTaken));
  @if(direct) let displacement = package::step::kick::velocityDisplacement(world, package::constraints::endpoint::loadEndpoint(slot), stored.status, stepsTaken);
  @else let displacement = motion.displacement;
  let moving = select(reportedVelocity(forces, displacement, world.dt, isConstrained(stored.status, stepsTaken)), vec3f(), frozen);
  let velocity = select(moving, motion.displacement, hasFlag(stored.status, STOPPED));
  return ObservedState(stored.position, velocity, energyOf(forces, velocity), world.forces.time);
}
