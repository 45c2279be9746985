// Draws each collider as one instance of a grid mesh, which its shape's `meshPoint` wraps around the surface.
// A plane has grid lines, and fades out away from the camera's focus.
import constants::{MAX_COLLIDERS, COLLIDER_GRID};
import package::contact::collider::{Collider, MeshView};
import package::draw::common::frame::frame;
import package::draw::solids::geometry::{tangentBasis, gridVertex, gridLines};
import package::generated::shapes::meshPoint;

const ALBEDO = vec3f(0.2, 0.21, 0.3);
// The surface is pushed back by this fraction of its depth, so that it does not hide a particle that rests on it.
const DEPTH_BIAS = 0.01;
// How far a plane is drawn around the focus, in multiples of the distance from the eye to the focus.
const PLANE_EXTENT = 1.2;

struct Colliders {
  items: array<Collider, MAX_COLLIDERS>,
  // The point that the camera looks at, and its distance from the eye, in m.
  focus: vec3f,
  focusDistance: f32,
  // The distance between a plane's grid lines, in m.
  lineSpacing: f32,
}

@group(0) @binding(1) var<uniform> colliders: Colliders;

struct VertexOutput {
  @builtin(position) clip: vec4f,
  @location(0) normal: vec3f,
  // See `MeshPoint` in contact/collider.wgsl.
  @location(1) grid: vec4f,
  @location(2) toEye: vec3f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> VertexOutput {
  let collider = colliders.items[instance];
  let uv = vec2f(gridVertex(index, COLLIDER_GRID)) / f32(COLLIDER_GRID);
  let extent = PLANE_EXTENT * colliders.focusDistance;
  let view = MeshView(tangentBasis(collider.direction), colliders.focus, extent, colliders.lineSpacing);
  let point = meshPoint(collider, view, uv);
  // SwiftShader never finishes a triangle whose coordinates exceed about 10¹⁹.
  let clip = clamp(frame.viewProjection * vec4f(point.position, 1.0), vec4f(-1e17), vec4f(1e17));
  return VertexOutput(vec4f(clip.xy, clip.z * (1.0 - DEPTH_BIAS), clip.w), point.normal, point.grid, (frame.eye - point.position) / colliders.focusDistance);
}

@fragment
fn fragment(input: VertexOutput) -> @location(0) vec4f {
  let key = saturate(0.5 + 0.5 * dot(normalize(input.normal), frame.keyLight));
  let isPlane = any(input.grid.zw != vec2f());
  let shade = select(1.0, 0.1 + 0.25 * max(gridLines(input.grid.x), gridLines(input.grid.y)), isPlane);
  // A light at the eye keeps a solid's shaded side apart from the floor.
  let fill = select(0.25 * saturate(dot(normalize(input.normal), normalize(input.toEye))), 0.0, isPlane);
  let alpha = 1.0 - smoothstep(0.3, 1.0, length(input.grid.zw));
  if (alpha == 0.0) { discard; }
  return alpha * vec4f(sqrt(ALBEDO * shade * (0.06 + fill + key * key * key)), 1.0);
}
