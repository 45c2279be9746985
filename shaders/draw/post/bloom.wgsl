// Bloom: a separable blur of the tone-mapped cells. The second pass adds the sky's gradient, to give the background.
import constants::WORKGROUP_SIDE;
import package::draw::common::frame::frame;
import package::draw::post::exposure::Exposure;
import package::draw::post::tone_mapping::toneMap;

// The blur's radius in cells.
const BLUR_RADIUS = 3;
const BLOOM_STRENGTH = 0.42;
const SKY_CENTRE = vec3f(0.0030, 0.0046, 0.0150);
const SKY_CORNER = vec3f(0.0002, 0.0003, 0.0016);

@group(0) @binding(1) var<storage, read> cells: array<vec4f>;
@group(0) @binding(2) var<storage, read> exposure: Exposure;
@group(0) @binding(3) var<storage, read_write> blurredRows: array<vec4f>;
@group(0) @binding(4) var<storage, read_write> background: array<vec4f>;

// The filter has a sharp peak and long tails, as glare has. Its weights sum to 1.
fn tapWeight(offset: i32) -> f32 {
  let nearness = f32(BLUR_RADIUS + 1 - abs(offset));
  return nearness * nearness * (1.0 / 44.0);
}

fn indexOf(cell: vec2i) -> i32 {
  let clamped = clamp(cell, vec2i(), vec2i(frame.cells) - 1);
  return clamped.y * i32(frame.cells.x) + clamped.x;
}

@compute @workgroup_size(WORKGROUP_SIDE, WORKGROUP_SIDE)
fn horizontal(@builtin(global_invocation_id) thread: vec3u) {
  if (any(thread.xy >= frame.cells)) { return; }
  let cell = vec2i(thread.xy);
  let gain = exposure.gain;
  var sum = vec4f();
  for (var offset = -BLUR_RADIUS; offset <= BLUR_RADIUS; offset++) {
    sum += tapWeight(offset) * toneMap(cells[indexOf(cell + vec2i(offset, 0))], gain);
  }
  blurredRows[indexOf(cell)] = sum;
}

@compute @workgroup_size(WORKGROUP_SIDE, WORKGROUP_SIDE)
fn vertical(@builtin(global_invocation_id) thread: vec3u) {
  if (any(thread.xy >= frame.cells)) { return; }
  let cell = vec2i(thread.xy);
  var sum = vec4f();
  for (var offset = -BLUR_RADIUS; offset <= BLUR_RADIUS; offset++) {
    sum += tapWeight(offset) * blurredRows[indexOf(cell + vec2i(0, offset))];
  }
  let fromCentre = length((vec2f(cell) + 0.5) / vec2f(frame.cells) - 0.5);
  let sky = mix(SKY_CENTRE, SKY_CORNER, smoothstep(0.0, 0.7, fromCentre));
  background[indexOf(cell)] = vec4f(BLOOM_STRENGTH * sum.rgb + sky, 1.0);
}
