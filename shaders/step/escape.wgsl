// Whether a particle has the energy to escape, and the status bits by which drawing shows that.
import package::common::bindings::World;
import package::common::force_sample::ForceSample;
import package::common::particle::{UNBOUND, DETACHED, SPEED_BITS};

// `velocityStep` is velocity × dt, which a step has without dividing.
fn isUnbound(world: World, velocityStep: vec3f, forces: ForceSample) -> bool {
  let inertial = velocityStep + forces.frameVelocity * world.dt;
  return dot(inertial, inertial) > (world.escapeEnergy - (forces.potential + forces.externalPotential)) * (2.0 * world.dt * world.dt);
}

// A particle has escaped once all three are positive: it is beyond the radius, moving outward, and unbound.
fn escapeConditions(world: World, position: vec3f, velocity: vec3f, forces: ForceSample) -> vec3f {
  let inertial = velocity + forces.frameVelocity;
  let beyond = length(position) - sqrt(world.escapeRadiusSquared);
  return vec3f(beyond, dot(position, velocity), 0.5 * dot(inertial, inertial) + (forces.potential + forces.externalPotential));
}

// The bits of the status word that drawing colours by, so that it needs no physics.
fn colourBits(world: World, velocity: vec3f, forces: ForceSample) -> u32 {
  let leavesFrame = 0.5 * dot(velocity, velocity) + forces.potential > world.escapeEnergy;
  let tideWins = dot(forces.tidalAcceleration, forces.tidalAcceleration) > dot(forces.attraction, forces.attraction);
  return select(0u, UNBOUND, isUnbound(world, velocity * world.dt, forces))
    | select(0u, DETACHED, leavesFrame | tideWins)
    | (bitcast<u32>(dot(velocity, velocity)) & SPEED_BITS);
}
