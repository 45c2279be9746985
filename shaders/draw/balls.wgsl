// Each ball as one flat square. A pixel finds its point of the sphere, and paints it by the ball's own axes.
import package::draw::body::{positions, records, material, isLost};
import package::draw::frame::frame;
import package::draw::paint::paintOf;
import package::draw::channel::channelOf;
import package::draw::surface::facingSquare;

const IVORY = vec3f(0.92, 0.88, 0.76);
const INK = vec3f(0.012);
// As sines of the latitude.
const STRIPE = 0.42;
const SPOT = 0.95;

struct Corner {
  @builtin(position) clip: vec4f,
  // From the ball's centre to this point of the square and to the eye, in radii.
  @location(0) offset: vec3f,
  @location(1) @interpolate(flat) toEye: vec3f,
  @location(2) @interpolate(flat) orientation: vec4f,
  @location(3) @interpolate(flat) paint: vec3f,
}

struct Pixel {
  @location(0) colour: vec4f,
  @builtin(frag_depth) depth: f32,
  @builtin(sample_mask) samples: u32,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) slot: u32) -> Corner {
  let place = positions[slot];
  let toEye = (frame.eye - place.position) / material.radius;
  // The cone of sight is wider at the centre's distance than the ball is.
  let reach = 1.1 * inverseSqrt(max(1.0 - 1.0 / dot(toEye, toEye), 1e-3)) * f32(!isLost(place));
  let offset = facingSquare(toEye) * (reach * (2.0 * vec2f(vec2u(index % 2u, index / 2u)) - 1.0));
  let clip = frame.viewProjection * vec4f(place.position + material.radius * offset, 1.0);
  return Corner(clip, offset, toEye, records[slot].orientation, paintOf(channelOf(place.status, 0.0)));
}

@fragment
fn fragment(corner: Corner) -> Pixel {
  let ray = normalize(corner.offset - corner.toEye);
  let nearest = corner.offset - dot(corner.offset, ray) * ray;
  let miss = length(nearest);
  let pixel = max(length(dpdx(corner.offset)), 1e-4);
  let normal = normalize(nearest - sqrt(saturate(1.0 - miss * miss)) * ray);

  let undo = vec4f(-corner.orientation.xyz, corner.orientation.w);
  let own = abs(normal + 2.0 * cross(undo.xyz, cross(undo.xyz, normal) + undo.w * normal));
  // The spots in the stripe show a turn about the poles, which the stripe alone would hide.
  let stripe = saturate((STRIPE - own.z) / pixel + 0.5) * (1.0 - saturate((own.x - SPOT) * 3.0 / pixel + 0.5));
  let paint = mix(mix(IVORY, corner.paint, stripe), INK, saturate((own.z - SPOT) * 3.0 / pixel + 0.5));
  let light = 0.1 + 0.65 * saturate(dot(normal, frame.keyLight)) + 0.35 * saturate(-dot(normal, ray));
  let glint = 0.6 * pow(saturate(dot(normal, normalize(frame.keyLight - ray))), 60.0);

  let clip = frame.viewProjection * vec4f(frame.eye + material.radius * (normal - corner.toEye), 1.0);
  let covered = u32(4.0 * saturate((1.0 - miss) / pixel + 0.5) + 0.5);
  return Pixel(vec4f(sqrt(saturate(paint * light + glint)), 1.0), clip.z / clip.w, (1u << covered) - 1u);
}
