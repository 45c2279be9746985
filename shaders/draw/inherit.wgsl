// Takes over the trails of another picture of the same view, whatever its size.
import package::draw::frame::frame;

override PAIRS = 1u;

struct Source {
  size: vec2i,
  // Pixel p of this picture lies at `offset + scale * p` in the source.
  offset: vec2f,
  scale: f32,
}

@group(0) @binding(1) var<storage, read_write> counts: array<vec2i>;
@group(0) @binding(2) var<storage, read> sourceCounts: array<vec2i>;
@group(0) @binding(3) var<uniform> source: Source;

fn sourceAt(at: vec2i, pair: u32) -> vec2f {
  if (any(at < vec2i()) | any(at >= source.size)) { return vec2f(); }
  return vec2f(sourceCounts[u32(at.y * source.size.x + at.x) * PAIRS + pair]);
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) thread: vec3u) {
  if (any(thread.xy >= frame.size)) { return; }
  let place = source.offset + source.scale * (vec2f(thread.xy) + 0.5) - 0.5;
  let at = vec2i(floor(place));
  let share = fract(place);
  for (var pair = 0u; pair < PAIRS; pair++) {
    let upper = mix(sourceAt(at, pair), sourceAt(at + vec2i(1, 0), pair), share.x);
    let lower = mix(sourceAt(at + vec2i(0, 1), pair), sourceAt(at + vec2i(1, 1), pair), share.x);
    let word = (thread.y * frame.size.x + thread.x) * PAIRS + pair;
    // The source has the present particles too, which a sum would count twice.
    counts[word] = max(counts[word], vec2i(mix(upper, lower, share.y)));
  }
}
