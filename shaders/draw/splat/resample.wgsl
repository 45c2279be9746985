// Resamples another renderer's counts into this one's, bilinearly. An exported picture of any size gets its trails so.
import constants::WORKGROUP_SIDE;
import package::draw::common::frame::frame;

override CHANNEL_PAIRS = 1u;

struct Source {
  size: vec2i,
  // Pixel p of this target lies at `offset + scale * p` in the source.
  offset: vec2f,
  scale: f32,
}

@group(0) @binding(1) var<storage, read_write> counts: array<vec2i>;
@group(0) @binding(2) var<storage, read> sourceCounts: array<vec2i>;
@group(0) @binding(3) var<uniform> source: Source;

fn sourceAt(texel: vec2i, pair: u32) -> vec2f {
  if (any(texel < vec2i()) | any(texel >= source.size)) { return vec2f(); }
  return vec2f(sourceCounts[u32(texel.y * source.size.x + texel.x) * CHANNEL_PAIRS + pair]);
}

@compute @workgroup_size(WORKGROUP_SIDE, WORKGROUP_SIDE)
fn main(@builtin(global_invocation_id) thread: vec3u) {
  if (any(thread.xy >= frame.size)) { return; }
  let coordinates = source.offset + source.scale * (vec2f(thread.xy) + 0.5) - 0.5;
  let texel = vec2i(floor(coordinates));
  let fraction = fract(coordinates);
  for (var pair = 0u; pair < CHANNEL_PAIRS; pair++) {
    let upper = mix(sourceAt(texel, pair), sourceAt(texel + vec2i(1, 0), pair), fraction.x);
    let lower = mix(sourceAt(texel + vec2i(0, 1), pair), sourceAt(texel + vec2i(1, 1), pair), fraction.x);
    let word = (thread.y * frame.size.x + thread.x) * CHANNEL_PAIRS + pair;
    // Both buffers hold the particles' present positions, which a sum would count twice.
    counts[word] = max(counts[word], vec2i(mix(upper, lower, fraction.y)));
  }
}
