// An accumulator updates optional columns at every step, for the bodies that have them. The columns are the members of
// `Accumulated`, which is generated from src/simulation/columns.ts. Each accumulator's module has two functions:
//   fn restart(before: Accumulated) -> Accumulated                      at the start of each life
//   fn update(before: Accumulated, step: StepSample) -> Accumulated     at each step
// `restart` must set every one of its columns. A step in which a fate stops the particle is counted whole.
import package::common::force_sample::ForceSample;
import package::common::particle::Material;

// What an accumulator may know of a step.
struct StepSample {
  // The position at the step's start, and the move from there, in m.
  position: vec3f,
  shift: vec3f,
  // The normal of the collider or the surface that the particle touches, or 0.
  normal: vec3f,
  // The forces at the step's start. For a linked particle they are only those that depend on position.
  forces: ForceSample,
  material: Material,
  dt: f32, // s
  // The number of steps before this one.
  stepsTaken: u32,
}
