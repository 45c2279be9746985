// Lays the cloud over the strip over the backdrop. A thread does one column of pixels between two rows of
// cells, so it reads the backdrop once, and neighbouring threads still touch neighbouring words.
import package::draw::exposure::Exposure;
import package::draw::frame::frame;
import package::draw::light::{counts, gathered, lit};
import package::draw::pixel::{packPixel, unpackPixel};

// Particles in front of the strip are dimmed by this share, so that it shows through a dense cloud.
const VEIL = 0.5;
// Alpha 255.
const OPAQUE = -0x1000000;

@group(0) @binding(2) var<storage, read> exposure: Exposure;
@group(0) @binding(3) var<storage, read> solidColour: array<i32>;
@group(0) @binding(4) var<storage, read> backdrop: array<vec4f>;
@group(0) @binding(5) var<storage, read_write> picture: array<i32>;

fn backdropAt(x: u32, row: i32) -> vec3f {
  let column = clamp((f32(i32(x) + frame.origin.x) + 0.5) / f32(frame.cellSize) - 0.5, 0.0, f32(frame.cells.x) - 1.001);
  let cell = clamp(row + frame.origin.y / i32(frame.cellSize), 0, i32(frame.cells.y) - 1) * i32(frame.cells.x) + i32(column);
  return mix(backdrop[cell].rgb, backdrop[cell + 1].rgb, fract(column));
}

@compute @workgroup_size(256)
fn main(@builtin(global_invocation_id) thread: vec3u) {
  if (thread.x >= frame.size.x) { return; }
  let gain = exposure.gain;
  let colours = frame.colours;
  let size = vec2i(frame.size);
  let rowPitch = i32(frame.rowPitch);
  let x = i32(thread.x);
  let cellSize = i32(frame.cellSize);
  let top = i32(thread.y) * cellSize - cellSize / 2;
  let upper = backdropAt(thread.x, i32(thread.y) - 1);
  let perRow = (backdropAt(thread.x, i32(thread.y)) - upper) / f32(cellSize);
  // Never the least. Asked for here, the lengths are not divided out again to check each access in the loop.
  let words = min(arrayLength(&counts), min(arrayLength(&solidColour), arrayLength(&picture)));
  let end = min(top + cellSize, min(size.y, i32(words)));

  for (var y = max(top, 0); y < end; y++) {
    let pixel = y * size.x + x;
    let solid = unpackPixel(solidColour[pixel]);
    let cloud = lit(gathered(colours, u32(pixel)), gain) * (1.0 - VEIL * solid.a);
    let behind = (upper + (f32(y - top) + 0.5) * perRow) * (1.0 - 0.75 * solid.a);
    let light = cloud.rgb + solid.rgb * solid.rgb * (1.0 - 0.8 * cloud.w) + behind;
    let clipped = 0.5 * (light + 1.0 - abs(light - 1.0));
    picture[y * rowPitch + x] = packPixel(vec4f(sqrt(abs(clipped)), 0.0)) | OPAQUE;
  }
}
