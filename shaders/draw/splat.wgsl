// Counts particles per pixel and colour, leaving out those behind the strip.
import constants::WORKGROUP_SIZE;
import package::draw::frame::frame;
import package::particle::{Place, INVALID, FATE_BITS, UNBOUND, EXIT_BITS, EXIT_SHIFT, SPEED_BITS};

const BY_ENERGY = 0u;
const BY_FATE = 1u;
const BY_SPEED = 2u;

override COLOUR_BY = BY_ENERGY;
override CHANNELS = 2u;
// Few particles are drawn as soft dots, many as single pixels.
override DOTS = false;

@group(0) @binding(1) var<storage, read_write> counts: array<atomic<u32>>;
@group(0) @binding(2) var<storage, read> solidDepth: array<f32>;
@group(1) @binding(0) var<storage, read> places: array<Place>;

// A fraction shares the particle between two neighbouring channels.
fn channelOf(status: u32) -> f32 {
  if (COLOUR_BY == BY_ENERGY) { return select(0.0, 1.0, (status & UNBOUND) != 0u); }
  if (COLOUR_BY == BY_FATE) { return f32(status & FATE_BITS); }
  if (COLOUR_BY == BY_SPEED) {
    return f32(CHANNELS - 1u) * min(sqrt(bitcast<f32>(status & SPEED_BITS)) * frame.inverseTopSpeed, 0.999);
  }
  return f32((status & EXIT_BITS) >> EXIT_SHIFT);
}

fn deposit(pixel: u32, depth: f32, channel: f32, weight: f32) {
  if (depth < solidDepth[pixel]) { return; }
  let word = pixel * CHANNELS + u32(i32(channel));
  var own = u32(i32(weight));
  if (COLOUR_BY == BY_SPEED) {
    let next = u32(i32(weight * fract(channel) + 0.5));
    own -= min(own, next);
    atomicAdd(&counts[word + 1u], next);
  }
  atomicAdd(&counts[word], own);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) thread: vec3u, @builtin(num_workgroups) groups: vec3u) {
  let viewProjection = frame.viewProjection;
  let size = vec2f(frame.size);
  let width = i32(frame.size.x);
  let weight = frame.weight;
  let count = arrayLength(&places);

  for (var slot = thread.x; slot < count; slot += groups.x * WORKGROUP_SIZE) {
    let place = places[slot];
    let clip = viewProjection * vec4f(place.position, 1.0);
    let inView = (max(abs(clip.x), abs(clip.y)) < clip.w) & (clip.z < clip.w);
    if (!inView | ((place.status & FATE_BITS) == INVALID)) { continue; }
    let projected = clip.xyz * (1.0 / clip.w);
    let centre = (projected.xy * vec2f(0.5, -0.5) + 0.5) * size;
    let channel = channelOf(place.status);

    if (DOTS) {
      let radius = frame.dotRadius;
      let first = vec2i(max(centre - radius + 0.5, vec2f()));
      let last = vec2i(min(centre + radius - 0.5, size - 1.0));
      for (var y = first.y; y <= last.y; y++) {
        for (var x = first.x; x <= last.x; x++) {
          let offset = (vec2f(vec2i(x, y)) + 0.5 - centre) * (1.0 / radius);
          let falloff = max(1.0 - dot(offset, offset), 0.0);
          deposit(u32(y * width + x), projected.z, channel, weight * falloff * falloff);
        }
      }
    } else {
      let pixel = vec2i(min(centre, size - 1.0));
      deposit(u32(pixel.y * width + pixel.x), projected.z, channel, weight);
    }
  }
}
