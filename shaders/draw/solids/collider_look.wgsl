// What the drawing of all colliders shares.
import constants::MAX_COLLIDERS;
import package::contact::collider::Collider;
import package::draw::common::frame::frame;

const ALBEDO = vec3f(0.2, 0.21, 0.3);
// The surface is pushed back by up to this fraction of its depth, so that it does not hide a particle that rests on it.
const DEPTH_BIAS = 0.01;

struct Colliders {
  items: array<Collider, MAX_COLLIDERS>,
  // The point that the camera looks at, and its distance from the eye, in m.
  focus: vec3f,
  focusDistance: f32,
  // The distance between a plane's grid lines, in m.
  lineSpacing: f32,
}

@group(0) @binding(1) var<uniform> colliders: Colliders;

// `bias` scales DEPTH_BIAS. A thin wall takes less, or what lies behind it would show through.
fn colliderClip(position: vec3f, bias: f32) -> vec4f {
  // SwiftShader never finishes a triangle whose coordinates exceed about 10¹⁹.
  let clip = clamp(frame.viewProjection * vec4f(position, 1.0), vec4f(-1e17), vec4f(1e17));
  return vec4f(clip.xy, clip.z * (1.0 - bias * DEPTH_BIAS), clip.w);
}

// `facing` is the cosine to a light at the eye, which keeps a solid's shaded side apart from the floor.
fn colliderColour(normal: vec3f, shade: f32, facing: f32) -> vec3f {
  let key = saturate(0.5 + 0.5 * dot(normal, frame.keyLight));
  return sqrt(ALBEDO * shade * (0.06 + 0.25 * saturate(facing) + key * key * key));
}
