// Moves the exposure toward a high percentile of the lit cells' densities.
import package::draw::exposure::{Exposure, BINS, BINS_PER_OCTAVE};
import package::draw::frame::frame;

const PERCENTILE = 0.96;

@group(0) @binding(1) var<storage, read_write> histogram: array<u32, BINS>;
@group(0) @binding(2) var<storage, read_write> exposure: Exposure;

@compute @workgroup_size(1)
fn main() {
  var total = 0.0;
  for (var bin = 0u; bin < BINS; bin++) { total += f32(histogram[bin]); }
  if (total == 0.0) {
    // The survey can miss a cloud of a few pixels, which then shows at the brightness of single particles.
    exposure = Exposure(log2(frame.weight), frame.exposureGain / frame.weight);
    return;
  }

  // Each bin adds the part of itself that lies below the percentile.
  var wanted = PERCENTILE * total;
  var bins = 0.0;
  for (var bin = 0u; bin < BINS; bin++) {
    let tally = f32(histogram[bin]);
    bins += clamp(wanted / max(tally, 1e-6), 0.0, 1.0);
    wanted -= tally;
    histogram[bin] = 0u;
  }
  let adaptation = select(frame.adaptation, 1.0, exposure.gain == 0.0);
  exposure.reference = mix(exposure.reference, bins / BINS_PER_OCTAVE, adaptation);
  exposure.gain = frame.exposureGain * exp2(-exposure.reference);
}
