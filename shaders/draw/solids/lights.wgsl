// Draws the Sun and the attractors as billboards, each a disc with a halo.
import constants::MAX_LIGHTS;
import package::draw::common::frame::frame;
import package::draw::solids::geometry::tangentBasis;

// The halo's radius, in radii of the disc.
const HALO_RADIUS = 4.0;
// The smallest radius of a disc, as a fraction of its distance from the eye, so that a point mass is visible.
const MIN_RADIUS = 0.004;

struct Light {
  position: vec3f,
  radius: f32, // m
  colour: vec3f,
}

struct Lights {
  items: array<Light, MAX_LIGHTS>,
}

@group(0) @binding(1) var<uniform> lights: Lights;

struct VertexOutput {
  @builtin(position) clip: vec4f,
  // The offset from the disc's centre, in radii.
  @location(0) offset: vec2f,
  @location(1) colour: vec3f,
}

struct FragmentOutput {
  @location(0) colour: vec4f,
  @builtin(frag_depth) depth: f32,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> VertexOutput {
  let light = lights.items[instance];
  let offset = HALO_RADIUS * (2.0 * vec2f(vec2u(index % 2u, index / 2u)) - 1.0);
  let toEye = frame.eye - light.position;
  let position = light.position + tangentBasis(toEye) * offset * max(light.radius, MIN_RADIUS * length(toEye));
  return VertexOutput(frame.viewProjection * vec4f(position, 1.0), offset, light.colour);
}

@fragment
fn fragment(input: VertexOutput) -> FragmentOutput {
  let radii = length(input.offset);
  if (radii > HALO_RADIUS) { discard; }
  let disc = saturate((1.0 - radii) / 0.08);
  let halo = pow(saturate((HALO_RADIUS - radii) / (HALO_RADIUS - 0.6)), 2.5);
  let colour = mix(halo * input.colour, mix(vec3f(1.0), input.colour, 0.5 * radii * radii), disc);
  // The halo is given almost infinite depth, so that it hides nothing.
  return FragmentOutput(vec4f(colour, disc), select(1e-20, input.clip.z, disc > 0.5));
}
