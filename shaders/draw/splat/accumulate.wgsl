// Splatting: adds weights to the count buffer with atomics, after a depth test against the solids.
import package::common::arithmetic::{nearestInteger, positivePart};
import package::draw::common::channel::blendsChannels;
import package::draw::common::frame::frame;

// Each pixel has this many pairs of counts, one count for each channel.
override CHANNEL_PAIRS = 1u;

@group(0) @binding(1) var<storage, read_write> counts: array<atomic<u32>>;
@group(0) @binding(2) var<storage, read> solidDepth: array<f32>;

// The members of `frame` that splatting needs, so that a thread loads them once and not in every iteration.
struct Viewport {
  size: vec2f,
  width: i32,
  solidsMin: vec2i,
  solidsMax: vec2i,
}

fn viewportOf() -> Viewport {
  // The array lengths never win this min(). Using them here makes the compiler compute them once, where it would
  // otherwise repeat a division for the bounds check of each access in a loop.
  let width = min(frame.size.x, min(arrayLength(&counts), arrayLength(&solidDepth)));
  return Viewport(vec2f(frame.size), i32(width), frame.solidsMin, frame.solidsMax);
}

// Converts clip space to x and y in pixels, and depth.
fn toViewport(viewport: Viewport, clip: vec4f) -> vec3f {
  let projected = clip.xyz * (1.0 / clip.w);
  return vec3f((projected.xy * vec2f(0.5, -0.5) + 0.5) * viewport.size, projected.z);
}

fn splatPixel(viewport: Viewport, texel: vec2i, depth: f32, channel: f32, weight: f32) {
  let pixel = u32(texel.y * viewport.width + texel.x);
  // Most pixels lie outside the solids' bounding rectangle, and skip the scattered read of the depth buffer.
  var nearestSolid = 0.0;
  if (all((texel >= viewport.solidsMin) & (texel < viewport.solidsMax))) { nearestSolid = solidDepth[pixel]; }
  if (depth < nearestSolid) { return; }
  let lowerChannel = select(nearestInteger(channel), i32(channel), blendsChannels());
  let word = pixel * 2u * CHANNEL_PAIRS + u32(lowerChannel);
  var lowerWeight = u32(nearestInteger(weight));
  if (blendsChannels()) {
    let upperWeight = u32(nearestInteger(weight * positivePart(channel - f32(lowerChannel))));
    lowerWeight -= min(lowerWeight, upperWeight);
    atomicAdd(&counts[word + 1u], upperWeight);
  }
  atomicAdd(&counts[word], lowerWeight);
}

// Large dots would look out of focus if they were as soft as small ones.
fn hardnessOf(radius: f32) -> f32 {
  return max(1.0, 0.4 * radius - 0.8);
}

// With a `hardness` of 1 the weight falls off as (1 − r²)². A greater one gives a flat disc with a soft edge.
fn splatDot(viewport: Viewport, centre: vec3f, radius: f32, hardness: f32, channel: f32, weight: f32) {
  let first = vec2i(max(centre.xy - radius + 0.5, vec2f()));
  let last = vec2i(min(centre.xy + radius - 0.5, viewport.size - 1.0));
  for (var y = first.y; y <= last.y; y++) {
    for (var x = first.x; x <= last.x; x++) {
      let offset = (vec2f(vec2i(x, y)) + 0.5 - centre.xy) * (1.0 / radius);
      let inward = hardness * positivePart(1.0 - dot(offset, offset));
      let falloff = inward - positivePart(inward - 1.0);
      splatPixel(viewport, vec2i(x, y), centre.z, channel, weight * falloff * falloff);
    }
  }
}
