// Counts particles per pixel and colour, leaving out those behind a solid.
import constants::{WORKGROUP_SIZE, ITEMS_PER_WORKGROUP};
import package::arithmetic::{nearestWhole, positivePart};
import package::draw::frame::frame;
import package::particle::{Place, INVALID, FATE_BITS, UNBOUND, EXIT_BITS, EXIT_SHIFT, SPEED_BITS};

const BY_ENERGY = 0u;
const BY_FATE = 1u;
const BY_SPEED = 2u;

override COLOUR_BY = BY_ENERGY;
override PAIRS = 1u;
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
    return f32(2u * PAIRS - 1u) * min(sqrt(bitcast<f32>(status & SPEED_BITS)) * frame.inverseTopSpeed, 0.999);
  }
  return f32((status & EXIT_BITS) >> EXIT_SHIFT);
}

struct Canvas {
  width: i32,
  solidCorner: vec2i,
  solidEnd: vec2i,
}

fn deposit(canvas: Canvas, at: vec2i, depth: f32, channel: f32, weight: f32) {
  let pixel = u32(at.y * canvas.width + at.x);
  // Most of the picture is nowhere near a solid, and is spared a scattered read.
  if (all((at >= canvas.solidCorner) & (at < canvas.solidEnd)) && depth < solidDepth[pixel]) { return; }
  let whole = select(nearestWhole(channel), i32(channel), COLOUR_BY == BY_SPEED);
  let word = pixel * 2u * PAIRS + u32(whole);
  var own = u32(nearestWhole(weight));
  if (COLOUR_BY == BY_SPEED) {
    let next = u32(nearestWhole(weight * positivePart(channel - f32(whole))));
    own -= min(own, next);
    atomicAdd(&counts[word + 1u], next);
  }
  atomicAdd(&counts[word], own);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let viewProjection = frame.viewProjection;
  let size = vec2f(frame.size);
  let canvas = Canvas(i32(frame.size.x), frame.solidCorner, frame.solidEnd);
  let weight = frame.weight;
  // Leaves out the outermost pixel, so that no order of rounding can carry a particle past the last one.
  let bounds = vec3f(1.0 - 2.0 / size, 1.0);
  let first = group.x * ITEMS_PER_WORKGROUP;
  let end = min(first + ITEMS_PER_WORKGROUP, arrayLength(&places));

  for (var slot = first + lane; slot < end; slot += WORKGROUP_SIZE) {
    let place = places[slot];
    let clip = viewProjection * vec4f(place.position, 1.0);
    let inView = all(abs(clip.xyz) < bounds * clip.w);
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
          let falloff = positivePart(1.0 - dot(offset, offset));
          deposit(canvas, vec2i(x, y), projected.z, channel, weight * falloff * falloff);
        }
      }
    } else {
      let within = centre - 0.5;
      deposit(canvas, vec2i(nearestWhole(within.x), nearestWhole(within.y)), projected.z, channel, weight);
    }
  }
}
