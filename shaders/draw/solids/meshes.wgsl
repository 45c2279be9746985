// Draws a mesh collider, which is the instance's entry of the colliders, with a flat shade for each triangle.
import package::draw::common::frame::frame;
import package::draw::solids::collider_look::{colliders, colliderClip, colliderColour};

// Nine numbers for each triangle, in the mesh's own unit and from its middle.
@group(1) @binding(0) var<storage, read> corners: array<f32>;

struct VertexOutput {
  @builtin(position) clip: vec4f,
  @location(0) @interpolate(flat) normal: vec3f,
  @location(1) toEye: vec3f,
}

fn cornerAt(index: u32) -> vec3f {
  return vec3f(corners[3u * index], corners[3u * index + 1u], corners[3u * index + 2u]);
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> VertexOutput {
  let collider = colliders.items[instance];
  let axes = mat3x3f(collider.slabX.xyz, collider.slabY.xyz, collider.slabZ.xyz);
  let first = index - index % 3u;
  let normal = axes * cross(normalize(cornerAt(first + 1u) - cornerAt(first)), normalize(cornerAt(first + 2u) - cornerAt(first)));
  let position = collider.origin + axes * (collider.slabX.w * cornerAt(index));
  return VertexOutput(colliderClip(position, 0.2), normal, (frame.eye - position) / colliders.focusDistance);
}

@fragment
fn fragment(input: VertexOutput) -> @location(0) vec4f {
  // A mesh has two faces, however it is wound.
  let toEye = normalize(input.toEye);
  let normal = faceForward(normalize(input.normal), -toEye, input.normal);
  return vec4f(colliderColour(normal, 1.0, dot(normal, toEye)), 1.0);
}
