// Group 1 of the link solver: what a partition's links are, and in which order they are solved.
import constants::{KIND_COUNT, STAGE_COUNT};
import package::constraints::parameters::{Kind, Weave};

// Links that are solved side by side, in `items` threads that each take `run` of them in turn.
struct Stage {
  firstLink: u32,
  items: u32,
  @size(8) run: u32,
}

// Drawing reads the first two members.
struct Plan {
  weave: Weave,
  kinds: array<Kind, KIND_COUNT>,
  stages: array<Stage, STAGE_COUNT>,
  stageCount: u32,
  iterations: u32,
}

struct Goal {
  position: vec3f,
  // The step count at which the held particle is there; 0 if it has never been moved.
  arrival: u32,
}

@group(1) @binding(0) var<uniform> plan: Plan;
@group(1) @binding(1) var<storage, read> goals: array<Goal>;
// For each link so far in this step, in m: the friction's correction, and in w the multiplier λ.
@group(1) @binding(2) var<storage, read_write> multipliers: array<vec4f>;
// Binding 3 belongs to graph.wgsl.
