// The forces on one particular particle: the field, and what depends on its mass, tether and velocity.
import package::common::bindings::{World, anchors};
import package::common::field::{Field, Pace};
import package::common::particle::{Material, IN_CONTACT, HELD, LINKED};
import package::scene::{fieldAt, addResponses};
import package::variation::materialOf;
import package::common::verlet::{kick, velocityFrom, displacementFrom};

struct Matter {
  material: Material,
  anchor: vec3f,
}

fn lightnessOf(slot: u32) -> f32 {
  @if(restrained) return anchors[slot].lightness;
  @else return 1.0;
}

fn matterFrom(material: Material, slot: u32) -> Matter {
  var matter = Matter(material, vec3f());
  @if(restrained) matter.anchor = anchors[slot].position;
  matter.material.inverseMass *= lightnessOf(slot);
  return matter;
}

fn matterOf(slot: u32) -> Matter {
  return matterFrom(materialOf(slot), slot);
}

fn fieldOn(world: World, matter: Matter, position: vec3f, pace: Pace) -> Field {
  var field = fieldAt(world.forces, position);
  @if(restrained) field.push += (matter.material.elasticity * matter.material.inverseMass) * (matter.anchor - position);
  return addResponses(world.forces, field, pace, matter.material.inverseMass);
}

// For a particle in flight, whose velocity is known only through its last displacement.
fn fieldAfterStep(world: World, matter: Matter, position: vec3f, displacement: vec3f) -> Field {
  return fieldOn(world, matter, position, Pace(displacement * (1.0 / world.dt), 0.5 * world.dt));
}

// The next displacement under the two per-step fractions.
fn restrainedStep(material: Material, field: Field, displacement: vec3f, dt: f32) -> vec3f {
  let damped = displacement * material.keptByDamping;
  return (damped + kick(field, damped, dt)) * material.keptByHoldBack;
}

// True where the forces are not the whole acceleration, so the last step alone gives the velocity.
fn isConstrained(status: u32, stepsTaken: u32) -> bool {
  return (status & (IN_CONTACT | HELD | select(0u, LINKED, stepsTaken > 0u))) != 0u;
}

fn reportedVelocity(field: Field, displacement: vec3f, dt: f32, constrained: bool) -> vec3f {
  return select(velocityFrom(field, displacement, dt), displacement * (1.0 / dt), constrained);
}

// The displacement of a particle that is to have this velocity.
fn displacementFor(world: World, slot: u32, position: vec3f, velocity: vec3f) -> vec3f {
  return displacementFrom(fieldOn(world, matterOf(slot), position, Pace(velocity, 0.0)), velocity, world.dt);
}
