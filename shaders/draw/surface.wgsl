// What the solids' shaders share.
import package::draw::frame::frame;

// The row and column of a vertex in a triangle list that covers a grid of quads.
fn gridCorner(index: u32, columns: u32) -> vec2u {
  let quad = index / 6u;
  return vec2u(quad / columns, quad % columns) + ((vec2u(0x32u, 0x2cu) >> vec2u(index % 6u)) & vec2u(1u));
}

// 1 on a line at every whole number, a pixel or so wide, fading out where the lines would crowd.
fn lines(coordinate: f32) -> f32 {
  let perPixel = max(frame.magnification * fwidth(coordinate), 1e-5);
  return saturate(1.1 - abs(coordinate - round(coordinate)) / perPixel) * saturate(1.2 - 4.0 * perPixel);
}

// Two unit vectors across a direction.
fn facingSquare(direction: vec3f) -> mat2x3f {
  let axis = normalize(direction + vec3f(0.0, 0.0, 1e-12));
  let first = normalize(cross(select(vec3f(0.0, 1.0, 0.0), vec3f(1.0, 0.0, 0.0), abs(axis.y) > 0.9), axis));
  return mat2x3f(first, cross(axis, first));
}
