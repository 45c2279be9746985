// Sums the picture into coarse cells for the glow, and tallies their densities for the exposure.
import package::draw::exposure::{BINS, BINS_PER_OCTAVE};
import package::draw::frame::frame;
import package::draw::light::gathered;

@group(0) @binding(2) var<storage, read_write> cells: array<vec4f>;
@group(0) @binding(3) var<storage, read_write> histogram: array<atomic<u32>, BINS>;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) cell: vec3u) {
  let corner = vec2i(cell.xy * frame.cellSize) - frame.origin;
  let inTile = all(corner >= vec2i(frame.margin)) & all(corner < vec2i(frame.size) - frame.margin);
  if (any(cell.xy >= frame.cells) | !inTile) { return; }
  let first = vec2u(corner);
  let end = min(first + frame.cellSize, frame.size);
  let width = frame.size.x;
  let colours = frame.colours;
  var sum = vec4f();
  var squares = 0.0;
  var samples = 0.0;
  // One pixel in six, on a staggered lattice, is enough for a blur and a percentile.
  for (var y = first.y; y < end.y; y += 2u) {
    for (var x = first.x + ((y + u32(frame.origin.y)) % 3u); x < end.x; x += 3u) {
      let pixel = gathered(colours, y * width + x);
      sum += pixel;
      squares += pixel.w * pixel.w;
      samples += 1.0;
    }
  }
  cells[cell.y * frame.cells.x + cell.x] = sum / max(samples, 1.0);
  // The density that the cell's particles find themselves in, which empty pixels do not dilute.
  if (sum.w > 0.0) {
    atomicAdd(&histogram[min(u32(BINS_PER_OCTAVE * log2(max(squares / sum.w, 1.0))), BINS - 1u)], 1u);
  }
}
