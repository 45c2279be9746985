// Reads the count buffer. A pixel has one count for each channel, stored in pairs. Counts stay below 2³¹.
import package::draw::common::frame::ChannelColours;

override CHANNEL_PAIRS = 1u;

@group(0) @binding(1) var<storage, read> counts: array<vec2i>;

// Returns the sum of the channels' colours times their counts, and in w the pixel's total count.
fn weightedColour(colours: ChannelColours, pixel: u32) -> vec4f {
  let first = pixel * CHANNEL_PAIRS;
  var sum = colours.first * vec2f(counts[first]);
  if (CHANNEL_PAIRS > 1u) { sum += colours.second * vec2f(counts[first + 1u]); }
  if (CHANNEL_PAIRS > 2u) { sum += colours.third * vec2f(counts[first + 2u]); }
  return sum;
}
