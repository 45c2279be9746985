// The structs that describe a body's links, which are distance constraints. The solver, drawing and the host read them.

// The XPBD coefficients of a group of links, per step and per unit of the body's mass. With K = k dt²/m for the spring
// and C = c dt/m for its damper, the first three are K, C and 1, each over K + C + 1. So a rigid link has 1, 0, 0.
struct ConstraintParams {
  stiffness: f32,
  damping: f32,
  compliance: f32,
  // The rest length in m, or a negative number where each link has its own.
  restLength: f32,
  // Inner friction damps the ends' relative motion in every direction. With F = f dt/m, these are F and 1 over F + 1.
  friction: f32,
  frictionCompliance: f32,
  // It is negative for links that do not break.
  @size(8) breakingStrain: f32,
}

// The direct solver's coefficients for a group, which `LinkWeights` in src/scene/constraints/direct/method.ts explains.
struct LinkWeights {
  present: f32,
  past: f32,
  compliance: f32,
  friction: f32,
  restLength: f32,
  // See maxTensionOf, maxPushOf and flagLimitOf in the same file.
  maxTension: f32,
  maxPush: f32,
  flagLimit: f32,
}

// The same for a cloth's shear or bend links, which are explicit springs: k dt²/m, b dt/m and f dt/m.
struct ExplicitWeights {
  spring: f32,
  damper: f32,
  friction: f32,
  restLength: f32,
}

struct ClothParams {
  // The wind's velocity × dt, in m.
  windStep: vec3f,
  // The air's drag coefficient over the mass of a face's four corners, in 1/m³.
  airDrag: f32,
  // The particles along each edge. Ropes have one row, and their length as columns.
  columns: u32,
  rows: u32,
}

// A link that the scene lists, between the particles in slots a and b.
struct ListedLink {
  a: u32,
  b: u32,
  group: u32,
  startLength: f32, // m
}

// The same in a body whose links can break, with the `Paths` of src/scene/constraints/breakage.ts.
struct BreakableLink {
  a: u32,
  b: u32,
  group: u32,
  startLength: f32, // m
  paths: vec4u,
}

// A particle of a tree of listed links, with the link to its parent. See src/scene/constraints/direct/forest.ts.
struct TreeNode {
  particle: u32,
  parent: u32,
  link: u32,
  group: u32,
  startLength: f32, // m
  // The particle's links, or 2 if it has fewer.
  valence: f32,
  // It is 1 if no earlier forest has the link.
  isFirstOfLink: u32,
  // A forest's node i also says where its tree i is: the first node, counted from the forest's, and the number of links.
  treeStart: u32,
  treeLinks: u32,
  // The address of the link's bit in `brokenLinks`.
  @if(tears) address: u32,
}

// Entry i serves node i of the forest that is being solved, but its multipliers belong to link i.
struct TreeWork {
  mobility: mat3x3f,
  motion: vec3f,
  residual: f32,
  direction: vec3f,
  compliance: f32,
  gradient: vec3f,
  load: f32,
  multipliers: Multipliers,
}

// What a link has applied so far in this step, as a displacement in m of an end with the body's mass.
struct Multipliers {
  friction: vec3f,
  // The Lagrange multiplier λ, which acts along the link.
  lambda: f32,
}

// Where a held particle is heading.
struct Goal {
  position: vec3f,
  // The step count at which it arrives, or 0 if it has never been moved.
  arrival: u32,
}
