// Draws each collider as one instance of a grid mesh, which its shape's `meshPoint` wraps around the surface.
// A plane has grid lines, and fades out away from the camera's focus.
import constants::COLLIDER_GRID;
import package::contact::collider::MeshView;
import package::draw::common::frame::frame;
import package::draw::solids::collider_look::{colliders, colliderClip, colliderColour};
import package::draw::solids::geometry::{tangentBasis, gridVertex, gridLines};
import package::generated::shapes::meshPoint;

// How far a plane is drawn around the focus, in multiples of the distance from the eye to the focus.
const PLANE_EXTENT = 1.2;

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
  // The tangents turn with the collider, by the rotation that its slabs hold if it has any.
  var tangents = tangentBasis(collider.direction);
  let axes = mat3x3f(collider.slabX.xyz, collider.slabY.xyz, collider.slabZ.xyz);
  if (any(axes[0] != vec3f())) { tangents = axes * tangentBasis(collider.direction * axes); }
  let point = meshPoint(collider, MeshView(tangents, colliders.focus, extent, colliders.lineSpacing), uv);
  return VertexOutput(colliderClip(point.position, 1.0), point.normal, point.grid, (frame.eye - point.position) / colliders.focusDistance);
}

@fragment
fn fragment(input: VertexOutput) -> @location(0) vec4f {
  let normal = normalize(input.normal);
  let isPlane = any(input.grid.zw != vec2f());
  let shade = select(1.0, 0.1 + 0.25 * max(gridLines(input.grid.x), gridLines(input.grid.y)), isPlane);
  let alpha = 1.0 - smoothstep(0.3, 1.0, length(input.grid.zw));
  if (alpha == 0.0) { discard; }
  return alpha * vec4f(colliderColour(normal, shade, select(dot(normal, normalize(input.toEye)), 0.0, isPlane)), 1.0);
}
