// Bind group 1 of the constraint kernels: a partition's links, and the order in which they are solved.
import constants::{GROUP_COUNT, STAGE_COUNT};
import package::constraints::parameters::{ConstraintParams, ClothParams, Multipliers, Goal};

// A stage is a set of work items that share no particle, so that threads can solve them at once without atomics.
// A work item is a link, a run of listed links, or a tile of cloth.
struct Stage {
  firstLink: u32,
  workItems: u32,
  @size(8) linksPerItem: u32,
}

// Drawing reads the first two members.
struct Solver {
  cloth: ClothParams,
  groups: array<ConstraintParams, GROUP_COUNT>,
  stages: array<Stage, STAGE_COUNT>,
  stageCount: u32,
  iterations: u32,
}

@group(1) @binding(0) var<uniform> solver: Solver;
@group(1) @binding(1) var<storage, read> goals: array<Goal>;
// Only a scene with more than one iteration keeps multipliers.
@group(1) @binding(2) var<storage, read_write> multipliers: array<Multipliers>;
// Binding 3 is the listed links of topology/graph.wgsl.
