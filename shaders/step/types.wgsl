// What the phases of a step hand to one another.
import package::common::bindings::World;
import package::contact::impact::{Impact, noImpact};
import package::step::properties::ParticleProperties;

struct StepContext {
  world: World,
  properties: ParticleProperties,
  slot: u32,
}

// A particle in a thread's registers.
struct LocalParticle {
  position: vec3f,
  displacement: vec3f,
  status: u32,
}

// How a step moved a particle.
struct StepResult {
  // The change of position, in m. After a bounce it differs from the displacement that the particle goes on with.
  shift: vec3f,
  @if(colliders) impact: Impact,
}

// The fate that a step holds, with the particle's state at that instant. Without one, the fate is FLYING.
struct Outcome {
  fate: u32,
  // The fraction of the step that had passed.
  fraction: f32,
  position: vec3f,
  velocity: vec3f,
  // The scene's event that the fate is due to, counted from 1, or 0.
  event: u32,
}

fn withoutContact(displacement: vec3f) -> StepResult {
  @if(colliders) return StepResult(displacement, noImpact());
  @else return StepResult(displacement);
}
