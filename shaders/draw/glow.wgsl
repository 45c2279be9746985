// Blurs the cells into the light behind the cloud: the sky and the cloud's halo.
import package::draw::exposure::Exposure;
import package::draw::frame::frame;
import package::draw::light::lit;

const REACH = 3;
const HALO = 0.42;
const SKY_CENTRE = vec3f(0.0030, 0.0046, 0.0150);
const SKY_CORNER = vec3f(0.0002, 0.0003, 0.0016);

@group(0) @binding(1) var<storage, read> cells: array<vec4f>;
@group(0) @binding(2) var<storage, read> exposure: Exposure;
@group(0) @binding(3) var<storage, read_write> rows: array<vec4f>;
@group(0) @binding(4) var<storage, read_write> backdrop: array<vec4f>;

// A peak with long skirts, as glare has. The taps sum to 1.
fn tapWeight(offset: i32) -> f32 {
  let nearness = f32(REACH + 1 - abs(offset));
  return nearness * nearness * (1.0 / 44.0);
}

fn indexOf(cell: vec2i) -> i32 {
  let within = clamp(cell, vec2i(), vec2i(frame.cells) - 1);
  return within.y * i32(frame.cells.x) + within.x;
}

@compute @workgroup_size(8, 8)
fn across(@builtin(global_invocation_id) thread: vec3u) {
  if (any(thread.xy >= frame.cells)) { return; }
  let cell = vec2i(thread.xy);
  let gain = exposure.gain;
  var sum = vec4f();
  for (var offset = -REACH; offset <= REACH; offset++) {
    sum += tapWeight(offset) * lit(cells[indexOf(cell + vec2i(offset, 0))], gain);
  }
  rows[indexOf(cell)] = sum;
}

@compute @workgroup_size(8, 8)
fn down(@builtin(global_invocation_id) thread: vec3u) {
  if (any(thread.xy >= frame.cells)) { return; }
  let cell = vec2i(thread.xy);
  var sum = vec4f();
  for (var offset = -REACH; offset <= REACH; offset++) {
    sum += tapWeight(offset) * rows[indexOf(cell + vec2i(0, offset))];
  }
  let fromCentre = length((vec2f(cell) + 0.5) / vec2f(frame.cells) - 0.5);
  let sky = mix(SKY_CENTRE, SKY_CORNER, smoothstep(0.0, 0.7, fromCentre));
  backdrop[indexOf(cell)] = vec4f(HALO * sum.rgb + sky, 1.0);
}
