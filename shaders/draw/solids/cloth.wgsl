// Draws a cloth as a two-sided surface. Each instance is the triangle strip between one row of particles and the next.
import package::draw::common::channel::{channelOf, strainOf};
import package::draw::common::frame::frame;
import package::draw::common::partition::{positions, solver, isInvalid};
import package::draw::solids::albedo::albedoOf;

// The squares along the longer side of a faint checkerboard, which shows how the cloth folds and stretches.
const CHECKER_SQUARES = 16.0;
// How far the cloth is moved toward the eye, in half widths of the Möbius strip. Otherwise the wire on the strip's
// edge, which is drawn but does not collide, would show through it.
const DEPTH_BIAS = 0.09;

struct VertexOutput {
  @builtin(position) clip: vec4f,
  @location(0) toEye: vec3f,
  @location(1) normal: vec3f,
  @location(2) albedo: vec3f,
  // The texture coordinates, in squares of the checkerboard.
  @location(3) uv: vec2f,
  // It is above 0 in a triangle that has an invalid particle.
  @location(4) invalid: f32,
}

// Returns the central-difference tangent along a row or column, and in w the mean strain of its three nearest links.
// Fewer links would show the solver's tiles, since a rigid cloth stretches most in the links that are solved first.
// The particle is at `index` of the `count` in its row or column, whose slots are `stride` apart.
fn tangentAndStrain(slot: u32, stride: u32, index: u32, count: u32, restLength: f32) -> vec4f {
  let links = min(3u, count - 1u);
  let first = min(max(index, 1u) - 1u, count - 1u - links);
  var points: array<vec3f, 4>;
  for (var each = 0u; each < 4u; each++) {
    points[each] = positions[slot + (first + min(each, links) - index) * stride].position;
  }
  var strain = 0.0;
  for (var each = 0u; each < 3u; each++) {
    strain += select(0.0, strainOf(points[each], points[each + 1u], restLength), each < links);
  }
  return vec4f(points[min(index + 1u, count - 1u) - first] - points[max(index, 1u) - 1u - first], strain / f32(links));
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) strip: u32) -> VertexOutput {
  let size = vec2u(solver.cloth.columns, solver.cloth.rows);
  let grid = vec2u(index / 2u, strip + index % 2u);
  let slot = grid.y * size.x + grid.x;
  let particle = positions[slot];
  let spacing = vec2f(solver.groups[0].restLength, solver.groups[1].restLength);
  let across = tangentAndStrain(slot, 1u, grid.x, size.x, spacing.x);
  let down = tangentAndStrain(slot, size.x, grid.y, size.y, spacing.y);
  let normal = cross(across.xyz, down.xyz);
  let sides = vec2f(size - 1u) * spacing;
  let squares = max(round(CHECKER_SQUARES * sides / (max(sides.x, sides.y) + 1e-30)), vec2f(1.0));
  let toEye = frame.eye - particle.position;
  let biased = particle.position + min(DEPTH_BIAS * frame.stripHalfWidth / length(toEye), 0.5) * toEye;
  return VertexOutput(
    frame.viewProjection * vec4f(biased, 1.0),
    toEye,
    normal * inverseSqrt(dot(normal, normal) + 1e-36),
    albedoOf(channelOf(particle.status, select(across.w, down.w, abs(down.w) > abs(across.w)))),
    squares * vec2f(grid) / vec2f(size - 1u),
    f32(isInvalid(particle)),
  );
}

@fragment
fn fragment(input: VertexOutput) -> @location(0) vec4f {
  let wave = (abs(fract(0.5 * input.uv + 0.25) - 0.5) - 0.25) / max(fwidth(input.uv), vec2f(1e-5));
  let edges = clamp(4.0 * wave, vec2f(-1.0), vec2f(1.0));
  if (input.invalid > 0.0) { discard; }
  let toEye = normalize(input.toEye);
  let normal = faceForward(input.normal, -toEye, input.normal) * inverseSqrt(dot(input.normal, input.normal) + 1e-12);
  let facing = dot(normal, toEye);
  let key = dot(normal, frame.keyLight);
  // The cloth is translucent, so a key light behind it still counts for 30%.
  let diffuse = 0.1 + 0.7 * max(key, -0.3 * key) + 0.75 * facing * facing * facing;
  let specular = 0.12 * pow(saturate(dot(normal, normalize(frame.keyLight + toEye))), 24.0);
  return vec4f(sqrt(saturate(input.albedo * (diffuse * (0.91 + 0.09 * edges.x * edges.y)) + specular)), 1.0);
}
