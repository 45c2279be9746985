// An accumulator updates optional columns at every step, for the bodies that have them. The columns are the members of
// `Accumulated`, which is generated from src/simulation/columns.ts. Each accumulator's module has two functions:
//   fn restart(before: Accumulated, energy: f32) -> Accumulated         at the start of each life, which has that energy
//   fn update(before: Accumulated, step: StepSample) -> Accumulated     at each step
// `restart` must set every one of its columns. A step in which a fate stops the particle is counted whole.
import package::common::force_sample::ForceSample;
import package::step::types::StepContext;

// What an accumulator may know of a step.
struct StepSample {
  context: StepContext,
  // The position and a free particle's velocity at the step's start, and the move from there.
  position: vec3f,
  velocity: vec3f,
  shift: vec3f,
  // The normal of the collider or the surface that the particle touches, or 0.
  normal: vec3f,
  touchesCollider: bool,
  // The forces at the step's start. For a linked particle they are only those that depend on position.
  forces: ForceSample,
  // The number of steps before this one.
  stepsTaken: u32,
}
