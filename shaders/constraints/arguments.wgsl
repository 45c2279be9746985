// The arguments of the constraint kernels. Their dispatches alternate within one submission, so they share one struct.
struct Arguments {
  firstSlot: u32,
  count: u32,
  // The step count before the batch, and the steps in it.
  firstStep: u32,
  steps: u32,
  // Three rows for each step count from `firstStep` on.
  @if(movesPins) pivot: vec3f,
  @if(movesPins) poses: array<PoseRow, 198>,
}

// One component of a moving pin's move in m is `turn` · (its start − `pivot`) + `offset`.
struct PoseRow {
  turn: vec3f,
  offset: f32,
}

@group(0) @binding(9) var<uniform> args: Arguments;
// A uniform holds one value for a whole submission, so the number that differs between its dispatches is picked from a
// table by a dynamic offset.
@group(2) @binding(0) var<uniform> passIndex: u32;
