// Moves the exposure toward a high percentile of the lit cells' densities.
import package::draw::exposure::{Exposure, BINS, BINS_PER_OCTAVE};
import package::draw::frame::frame;

const PERCENTILE = 0.96;
// The mean density of one dot, as a share of that at its centre.
const LONE_PARTICLE = 0.6;

@group(0) @binding(1) var<storage, read_write> histogram: array<u32, BINS>;
@group(0) @binding(2) var<storage, read_write> exposure: Exposure;

@compute @workgroup_size(1)
fn main() {
  var total = 0.0;
  for (var bin = 0u; bin < BINS; bin++) { total += f32(histogram[bin]); }

  // Each bin adds the part of itself that lies below the percentile.
  var wanted = PERCENTILE * total;
  var bins = 0.0;
  for (var bin = 0u; bin < BINS; bin++) {
    let tally = f32(histogram[bin]);
    bins += clamp(wanted / max(tally, 1e-6), 0.0, 1.0);
    wanted -= tally;
    histogram[bin] = 0u;
  }
  // The survey may miss a few lone particles, or catch only their rims, which must not make them flicker.
  let goal = max(bins / BINS_PER_OCTAVE, log2(LONE_PARTICLE * frame.weight));
  let adaptation = select(frame.adaptation, 1.0, exposure.gain == 0.0);
  exposure.reference = mix(exposure.reference, goal, adaptation);
  exposure.gain = frame.exposureGain * exp2(-exposure.reference);
}
