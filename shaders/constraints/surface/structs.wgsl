// The tables of a mesh, which src/gpu/constraints/tables.ts packs. An address is that of a link's bit, as in
// src/scene/constraints/breakage.ts.

struct Face {
  // A triangle repeats its first corner and its first edge.
  corners: vec4u,
  edgeAddresses: vec4u,
  // Each corner's share of the force, and the factor of src/scene/constraints/faces.ts.
  share: f32,
  crowding: f32,
}

// `Brace` in src/scene/constraints/direct/braces.ts, as one of its ends sees it.
struct Brace {
  other: u32,
  group: u32,
  restLength: f32, // m
  allowance: f32,
  @if(tears) paths: vec4u,
}
