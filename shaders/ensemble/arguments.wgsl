// The arguments of ensemble/step.wgsl. They stand apart because step/records.wgsl reads the target.
struct Arguments {
  // A range of entries of the active list.
  firstEntry: u32,
  count: u32,
  // The step count before the batch, and the steps in it.
  firstStep: u32,
  steps: u32,
  // The scene's duration in steps. A map may vary it by slot.
  lastStep: u32,
  // The point that aimed shots are measured against, in m.
  targetPosition: vec3f,
}

@group(0) @binding(9) var<uniform> args: Arguments;
