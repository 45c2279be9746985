// The forces on one particular particle: the field, and what depends on its mass, tether and velocity.
import package::bindings::{World, Material, batch};
import package::field::{Field, Pace};
import package::random::LifeKey;
import package::scene::{fieldAt, addResponses, start};
import package::verlet::kick;

struct Matter {
  material: Material,
  anchor: vec3f,
}

fn keyOf(world: World, slot: u32, life: u32) -> LifeKey {
  return LifeKey(world.seed, batch.bodyIndex, batch.firstIndex + slot, life);
}

// The anchor is the life's start, worked out again so that it costs no memory.
fn matterOf(world: World, slot: u32, life: u32) -> Matter {
  var matter = Matter(batch.material, vec3f());
  @if(restrained) {
    let begun = start(world.forces, keyOf(world, slot, life));
    matter.anchor = begun.position;
    matter.material.inverseMass *= begun.lightness;
  }
  return matter;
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
