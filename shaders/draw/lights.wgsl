// The Sun and the attractors, as discs with a halo that face the eye.
import constants::MAX_LIGHTS;
import package::draw::frame::frame;
import package::draw::surface::facingSquare;

// In radii.
const HALO = 4.0;
// Of the distance from the eye, so that a point mass shows.
const LEAST_RADIUS = 0.004;

struct Light {
  position: vec3f,
  radius: f32, // m
  colour: vec3f,
}

struct Lights {
  all: array<Light, MAX_LIGHTS>,
}

@group(0) @binding(1) var<uniform> lights: Lights;

struct Corner {
  @builtin(position) clip: vec4f,
  // In radii.
  @location(0) offset: vec2f,
  @location(1) colour: vec3f,
}

struct Pixel {
  @location(0) colour: vec4f,
  @builtin(frag_depth) depth: f32,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Corner {
  let light = lights.all[instance];
  let offset = HALO * (2.0 * vec2f(vec2u(index % 2u, index / 2u)) - 1.0);
  let toEye = frame.eye - light.position;
  let position = light.position + facingSquare(toEye) * offset * max(light.radius, LEAST_RADIUS * length(toEye));
  return Corner(frame.viewProjection * vec4f(position, 1.0), offset, light.colour);
}

@fragment
fn fragment(corner: Corner) -> Pixel {
  let radii = length(corner.offset);
  if (radii > HALO) { discard; }
  let disc = saturate((1.0 - radii) / 0.08);
  let halo = pow(saturate((HALO - radii) / (HALO - 0.6)), 2.5);
  let colour = mix(halo * corner.colour, mix(vec3f(1.0), corner.colour, 0.5 * radii * radii), disc);
  // The halo lies behind everything, and hides nothing.
  return Pixel(vec4f(colour, disc), select(1e-20, corner.clip.z, disc > 0.5));
}
