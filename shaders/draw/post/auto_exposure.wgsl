// Auto exposure: moves the reference toward a high percentile of the histogram, and clears that for the next frame.
import package::draw::common::frame::frame;
import package::draw::post::exposure::{Exposure, BINS, BINS_PER_OCTAVE};

const PERCENTILE = 0.96;
// The mean count over one dot, as a fraction of the count at its centre.
const LONE_PARTICLE = 0.6;

@group(0) @binding(1) var<storage, read_write> histogram: array<u32, BINS>;
@group(0) @binding(2) var<storage, read_write> exposure: Exposure;

@compute @workgroup_size(1)
fn main() {
  var total = 0.0;
  for (var bin = 0u; bin < BINS; bin++) { total += f32(histogram[bin]); }

  // Each bin adds the part of itself that lies below the percentile.
  var remaining = PERCENTILE * total;
  var percentileBin = 0.0;
  for (var bin = 0u; bin < BINS; bin++) {
    let cells = f32(histogram[bin]);
    percentileBin += clamp(remaining / max(cells, 1e-6), 0.0, 1.0);
    remaining -= cells;
    histogram[bin] = 0u;
  }
  // Downsampling skips pixels, so it may miss lone particles or sample only their edges. This floor stops them flickering.
  let targetReference = max(percentileBin / BINS_PER_OCTAVE, log2(LONE_PARTICLE * frame.weight));
  let adaptation = select(frame.adaptation, 1.0, exposure.gain == 0.0);
  exposure.reference = mix(exposure.reference, targetReference, adaptation);
  exposure.gain = frame.exposureCompensation * exp2(-exposure.reference);
}
