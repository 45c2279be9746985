// Adds to the counts of each pixel and colour, leaving out what is behind a solid.
import package::common::arithmetic::{nearestInteger, positivePart};
import package::draw::channel::blendsChannels;
import package::draw::frame::frame;

override PAIRS = 1u;

@group(0) @binding(1) var<storage, read_write> counts: array<atomic<u32>>;
@group(0) @binding(2) var<storage, read> solidDepth: array<f32>;

struct Canvas {
  size: vec2f,
  width: i32,
  solidCorner: vec2i,
  solidEnd: vec2i,
}

fn canvasOf() -> Canvas {
  // Never the least. Asked for here, the lengths are not divided out again to check each access in a loop.
  let width = min(frame.size.x, min(arrayLength(&counts), arrayLength(&solidDepth)));
  return Canvas(vec2f(frame.size), i32(width), frame.solidCorner, frame.solidEnd);
}

// The place in pixels, and the depth.
fn onCanvas(canvas: Canvas, clip: vec4f) -> vec3f {
  let projected = clip.xyz * (1.0 / clip.w);
  return vec3f((projected.xy * vec2f(0.5, -0.5) + 0.5) * canvas.size, projected.z);
}

fn deposit(canvas: Canvas, at: vec2i, depth: f32, channel: f32, weight: f32) {
  let pixel = u32(at.y * canvas.width + at.x);
  // Most of the picture is nowhere near a solid, and is spared a scattered read.
  var nearestSolid = 0.0;
  if (all((at >= canvas.solidCorner) & (at < canvas.solidEnd))) { nearestSolid = solidDepth[pixel]; }
  if (depth < nearestSolid) { return; }
  let whole = select(nearestInteger(channel), i32(channel), blendsChannels());
  let word = pixel * 2u * PAIRS + u32(whole);
  var own = u32(nearestInteger(weight));
  if (blendsChannels()) {
    let next = u32(nearestInteger(weight * positivePart(channel - f32(whole))));
    own -= min(own, next);
    atomicAdd(&counts[word + 1u], next);
  }
  atomicAdd(&counts[word], own);
}

// Large dots would look out of focus if they were as soft as small ones.
fn hardnessOf(radius: f32) -> f32 {
  return max(1.0, 0.4 * radius - 0.8);
}

// A `hardness` of 1 is soft all through. More makes a disc with a rim.
fn paintDot(canvas: Canvas, centre: vec3f, radius: f32, hardness: f32, channel: f32, weight: f32) {
  let first = vec2i(max(centre.xy - radius + 0.5, vec2f()));
  let last = vec2i(min(centre.xy + radius - 0.5, canvas.size - 1.0));
  for (var y = first.y; y <= last.y; y++) {
    for (var x = first.x; x <= last.x; x++) {
      let offset = (vec2f(vec2i(x, y)) + 0.5 - centre.xy) * (1.0 / radius);
      let inward = hardness * positivePart(1.0 - dot(offset, offset));
      let falloff = inward - positivePart(inward - 1.0);
      deposit(canvas, vec2i(x, y), centre.z, channel, weight * falloff * falloff);
    }
  }
}
