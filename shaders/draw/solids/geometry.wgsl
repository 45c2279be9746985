// Geometry helpers for the solids, whose meshes are generated from the vertex index without vertex buffers.
import package::draw::common::frame::frame;

// The row and column of a vertex in a triangle list that covers a grid of quads.
// Bit i of each mask is the row or column offset of a quad's vertex i.
fn gridVertex(index: u32, columns: u32) -> vec2u {
  let quad = index / 6u;
  return vec2u(quad / columns, quad % columns) + ((vec2u(0x32u, 0x2cu) >> vec2u(index % 6u)) & vec2u(1u));
}

// The coverage of antialiased lines, about a pixel wide, at each integer of `coordinate`. They fade out where they
// are so close together that they would alias.
fn gridLines(coordinate: f32) -> f32 {
  let perPixel = max(frame.magnification * fwidth(coordinate), 1e-5);
  return saturate(1.1 - abs(coordinate - round(coordinate)) / perPixel) * saturate(1.2 - 4.0 * perPixel);
}

// Two unit vectors, perpendicular to each other and to `direction`.
fn tangentBasis(direction: vec3f) -> mat2x3f {
  let axis = normalize(direction + vec3f(0.0, 0.0, 1e-12));
  let first = normalize(cross(select(vec3f(0.0, 1.0, 0.0), vec3f(1.0, 0.0, 0.0), abs(axis.y) > 0.9), axis));
  return mat2x3f(first, cross(axis, first));
}
