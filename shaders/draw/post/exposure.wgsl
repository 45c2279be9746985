// The auto exposure's histogram is of log₂ count. At half an octave a bin, it covers every u32.
const BINS = 64u;
const BINS_PER_OCTAVE = 2.0;

struct Exposure {
  // log₂ of the count that is shown at full brightness.
  reference: f32,
  // The factor from a count to the density that is tone mapped. It is 0 before the first frame.
  gain: f32,
}
