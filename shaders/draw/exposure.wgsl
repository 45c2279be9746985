// A histogram of log density: half an octave a bin, which covers every u32.
const BINS = 64u;
const BINS_PER_OCTAVE = 2.0;

struct Exposure {
  // log₂ of the count that is shown at full brightness.
  reference: f32,
  // From counts to density; 0 before the first picture.
  gain: f32,
}
