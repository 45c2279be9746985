// What both the link solver and drawing know of a body's links.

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

struct Weave {
  // The wind's move in one step, in m.
  windStep: vec3f,
  // A cloth's k over four corners' mass, in 1/m³.
  airDrag: f32,
  // A cloth's particles along each edge. Ropes have one row, and their length as columns.
  columns: u32,
  rows: u32,
}

struct ListedLink {
  one: u32,
  other: u32,
  kind: u32,
  startLength: f32, // m
}
