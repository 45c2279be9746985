// Averages the counts down to one value a cell, for the bloom, and builds the auto exposure's histogram of the cells.
import constants::WORKGROUP_SIDE;
import package::draw::common::frame::frame;
import package::draw::post::counts::weightedColour;
import package::draw::post::exposure::{BINS, BINS_PER_OCTAVE};

@group(0) @binding(2) var<storage, read_write> cells: array<vec4f>;
@group(0) @binding(3) var<storage, read_write> histogram: array<atomic<u32>, BINS>;

@compute @workgroup_size(WORKGROUP_SIDE, WORKGROUP_SIDE)
fn main(@builtin(global_invocation_id) cell: vec3u) {
  let cellOrigin = vec2i(cell.xy * frame.cellSize) - frame.origin;
  let inTile = all(cellOrigin >= vec2i(frame.margin)) & all(cellOrigin < vec2i(frame.size) - frame.margin);
  if (any(cell.xy >= frame.cells) | !inTile) { return; }
  let first = vec2u(cellOrigin);
  let end = min(first + frame.cellSize, frame.size);
  let width = frame.size.x;
  let colours = frame.colours;
  var sum = vec4f();
  var squares = 0.0;
  var samples = 0.0;
  // One pixel in six, on a staggered lattice, is enough for a blur and a percentile.
  for (var y = first.y; y < end.y; y += 2u) {
    for (var x = first.x + ((y + u32(frame.origin.y)) % 3u); x < end.x; x += 3u) {
      let pixel = weightedColour(colours, y * width + x);
      sum += pixel;
      squares += pixel.w * pixel.w;
      samples += 1.0;
    }
  }
  cells[cell.y * frame.cells.x + cell.x] = sum / max(samples, 1.0);
  // The histogram takes Σcount² / Σcount, the mean count as seen by a particle, which empty pixels do not lower.
  if (sum.w > 0.0) {
    atomicAdd(&histogram[min(u32(BINS_PER_OCTAVE * log2(max(squares / sum.w, 1.0))), BINS - 1u)], 1u);
  }
}
