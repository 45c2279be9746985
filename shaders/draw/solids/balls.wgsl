// Draws balls as sphere impostors. Each is a quad that faces the eye, whose fragments intersect their view ray
// with the sphere. A stripe and spots, fixed in the ball's own frame, show its rotation.
import package::draw::common::channel::channelOf;
import package::draw::common::frame::frame;
import package::draw::common::partition::{positions, records, partitionInfo, isInvalid};
import package::draw::solids::albedo::albedoOf;
import package::draw::solids::geometry::tangentBasis;

// The size of this partition's `Record` and the offset of its `orientation`, both in vec4f.
override RECORD_STRIDE: u32;
override ORIENTATION_OFFSET: u32;
// It is false for grains, which do not roll.
override STRIPED: bool;

const IVORY = vec3f(0.92, 0.88, 0.76);
const INK = vec3f(0.012);
// The edges of the stripe and of a spot, as sines of the latitude.
const STRIPE_EDGE = 0.42;
const SPOT_EDGE = 0.95;

struct VertexOutput {
  @builtin(position) clip: vec4f,
  // The vectors from the ball's centre to this point of the quad and to the eye, in radii.
  @location(0) offset: vec3f,
  @location(1) @interpolate(flat) toEye: vec3f,
  @location(2) @interpolate(flat) orientation: vec4f,
  @location(3) @interpolate(flat) albedo: vec3f,
}

struct FragmentOutput {
  @location(0) colour: vec4f,
  @builtin(frag_depth) depth: f32,
  @builtin(sample_mask) sampleMask: u32,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) slot: u32) -> VertexOutput {
  let particle = positions[slot];
  let toEye = (frame.eye - particle.position) / partitionInfo.material.radius;
  // In perspective, the silhouette is wider than the radius. An invalid particle's quad collapses to a point.
  let halfSize = 1.1 * inverseSqrt(max(1.0 - 1.0 / dot(toEye, toEye), 1e-3)) * f32(!isInvalid(particle));
  let offset = tangentBasis(toEye) * (halfSize * (2.0 * vec2f(vec2u(index % 2u, index / 2u)) - 1.0));
  let clip = frame.viewProjection * vec4f(particle.position + partitionInfo.material.radius * offset, 1.0);
  let orientation = records[slot * RECORD_STRIDE + ORIENTATION_OFFSET];
  // Grains differ a little in shade, so that a heap shows its texture and its flow.
  let shade = select(0.6 + 0.5 * f32(slot * 0x9e3779b1u) * 0x1p-32f, 1.0, STRIPED);
  return VertexOutput(clip, offset, toEye, orientation, shade * albedoOf(channelOf(particle.status, 0.0)));
}

@fragment
fn fragment(input: VertexOutput) -> FragmentOutput {
  let ray = normalize(input.offset - input.toEye);
  let closestPoint = input.offset - dot(input.offset, ray) * ray;
  let rayDistance = length(closestPoint);
  let pixelSize = max(length(dpdx(input.offset)), 1e-4);
  let normal = normalize(closestPoint - sqrt(saturate(1.0 - rayDistance * rayDistance)) * ray);

  // Rotating by the conjugate quaternion takes the normal into the ball's own frame.
  let conjugate = vec4f(-input.orientation.xyz, input.orientation.w);
  let localNormal = abs(normal + 2.0 * cross(conjugate.xyz, cross(conjugate.xyz, normal) + conjugate.w * normal));
  // The spots in the stripe show a rotation about the poles, which the stripe alone would hide.
  let stripe = saturate((STRIPE_EDGE - localNormal.z) / pixelSize + 0.5)
    * (1.0 - saturate((localNormal.x - SPOT_EDGE) * 3.0 / pixelSize + 0.5));
  let pattern = mix(mix(IVORY, input.albedo, stripe), INK, saturate((localNormal.z - SPOT_EDGE) * 3.0 / pixelSize + 0.5));
  let albedo = select(input.albedo, pattern, STRIPED);
  let diffuse = 0.1 + 0.65 * saturate(dot(normal, frame.keyLight)) + 0.35 * saturate(-dot(normal, ray));
  let specular = 0.6 * pow(saturate(dot(normal, normalize(frame.keyLight - ray))), 60.0);

  let clip = frame.viewProjection * vec4f(frame.eye + partitionInfo.material.radius * (normal - input.toEye), 1.0);
  // The sample mask antialiases the silhouette, which is not an edge of the quad.
  let coveredSamples = u32(4.0 * saturate((1.0 - rayDistance) / pixelSize + 0.5) + 0.5);
  let colour = vec4f(sqrt(saturate(albedo * diffuse + specular)), 1.0);
  return FragmentOutput(colour, clip.z / clip.w, (1u << coveredSamples) - 1u);
}
