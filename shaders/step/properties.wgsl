// The forces on one particular particle: the scene's, and those that depend on its mass, tether and velocity.
import package::common::bindings::{World, sharedWorld, anchors};
import package::common::force_sample::{ForceSample, VelocityPredictor};
import package::common::particle::{Material, IN_CONTACT, HELD, LINKED};
import package::common::verlet::{velocityFrom, displacementFrom};
import package::generated::forces::{sampleForces, addResponses};
import package::generated::slot::materialOf;

struct ParticleProperties {
  // The body's material, with the particle's own inverse mass.
  material: Material,
  anchor: vec3f,
  // The sum of its loaded contacts with other particles, in m/s².
  @if(collides) contactAcceleration: vec3f,
}

fn inverseMassScaleOf(slot: u32) -> f32 {
  @if(restrained) return anchors[slot].inverseMassScale;
  @else return 1.0;
}

fn propertiesFrom(material: Material, slot: u32) -> ParticleProperties {
  var properties = ParticleProperties();
  properties.material = material;
  @if(collides) properties.contactAcceleration = package::common::bindings::records[slot].accumulated.contactAcceleration;
  @if(restrained) properties.anchor = anchors[slot].position;
  properties.material.inverseMass *= inverseMassScaleOf(slot);
  return properties;
}

fn propertiesOf(slot: u32) -> ParticleProperties {
  return propertiesFrom(materialOf(slot), slot);
}

fn forcesOn(world: World, properties: ParticleProperties, position: vec3f, velocity: VelocityPredictor) -> ForceSample {
  let material = properties.material;
  var forces = sampleForces(world.forces, position);
  @if(collides) forces.acceleration += properties.contactAcceleration;
  @if(restrained) {
    let toAnchor = properties.anchor - position;
    forces.acceleration += (material.elasticity * material.inverseMass) * toAnchor;
    forces.localPotential += 0.5 * (material.elasticity * material.inverseMass) * dot(toAnchor, toAnchor);
  }
  return addResponses(world.forces, position, forces, velocity, material.inverseMass);
}

// The forces on a moving particle, whose velocity is known only through its last displacement.
fn forcesFromDisplacement(world: World, properties: ParticleProperties, position: vec3f, displacement: vec3f) -> ForceSample {
  return forcesOn(world, properties, position, VelocityPredictor(displacement * (1.0 / world.dt), 0.5 * world.dt));
}

// Whether links have a part in a linked particle's displacement. The direct solver takes theirs out when dt changes.
fn linksHaveActed(stepsTaken: u32) -> bool {
  @if(direct) return stepsTaken > sharedWorld.epochStep;
  @else return stepsTaken > 0u;
}

// True where a collider, a link or a grab also accelerates the particle, so that its velocity comes from displacements alone.
fn isConstrained(status: u32, stepsTaken: u32) -> bool {
  return (status & (IN_CONTACT | HELD | select(0u, LINKED, linksHaveActed(stepsTaken)))) != 0u;
}

fn reportedVelocity(forces: ForceSample, displacement: vec3f, dt: f32, constrained: bool) -> vec3f {
  return select(velocityFrom(forces, displacement, dt), displacement * (1.0 / dt), constrained);
}

// The displacement that gives the particle in a slot this velocity.
fn displacementFor(world: World, slot: u32, position: vec3f, velocity: vec3f) -> vec3f {
  let forces = forcesOn(world, propertiesOf(slot), position, VelocityPredictor(velocity, 0.0));
  return displacementFrom(forces, velocity, world.dt);
}
