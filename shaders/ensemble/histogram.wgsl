import constants::BIN_COUNT;

// Non-negative floats order like their bit patterns. The minimum is kept inverted, so that a zeroed buffer
// is an empty histogram. A bin is the leading bits of a float.
struct Histogram {
  invertedMinimum: atomic<u32>,
  maximum: atomic<u32>,
  bins: array<atomic<u32>, BIN_COUNT>,
}
