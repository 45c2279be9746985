// Group 1 of the link solver: what a partition's links are, and in which order they are solved.
import constants::{KIND_COUNT, STAGE_COUNT};

// A link's numbers per step and per unit of the body's mass. With K = k dt²/m, C = c dt/m and F = f dt/m,
// the first three are K, C and 1 over their sum, so a rigid link has 1, 0, 0.
struct Kind {
  stiffness: f32,
  damping: f32,
  give: f32,
  // In m; negative where each link has its own.
  restLength: f32,
  // F and 1 over their sum.
  friction: f32,
  @size(12) slip: f32,
}

// Links that are solved side by side, in `items` threads that each take `run` of them in turn.
struct Stage {
  firstLink: u32,
  items: u32,
  @size(8) run: u32,
}

struct Plan {
  // The wind's move in one step, in m.
  windStep: vec3f,
  // A cloth's k over four corners' mass, in 1/m³.
  airDrag: f32,
  columns: u32,
  rows: u32,
  iterations: u32,
  stageCount: u32,
  // Particles for each workgroup, where one takes whole pieces through whole batches.
  @size(16) share: u32,
  kinds: array<Kind, KIND_COUNT>,
  stages: array<Stage, STAGE_COUNT>,
}

struct Goal {
  position: vec3f,
  // The step count at which the held particle is there; 0 if it has never been moved.
  arrival: u32,
}

// A run of slots that holds whole pieces.
struct Span {
  first: u32,
  end: u32,
}

@group(1) @binding(0) var<uniform> plan: Plan;
@group(1) @binding(1) var<storage, read> goals: array<Goal>;
// For each link so far in this step, in m: the friction's correction, and in w the multiplier λ.
@group(1) @binding(2) var<storage, read_write> multipliers: array<vec4f>;
// Binding 3 belongs to graph.wgsl.
