// From counts to light. A pixel has one count for each colour in use, stored in pairs. They stay below 2³¹.
import package::draw::frame::Colours;

override PAIRS = 1u;

@group(0) @binding(1) var<storage, read> counts: array<vec2i>;

// The channels' colours weighted by their counts, and the total count in w.
fn gathered(colours: Colours, pixel: u32) -> vec4f {
  let first = pixel * PAIRS;
  var sum = colours.first * vec2f(counts[first]);
  if (PAIRS > 1u) { sum += colours.second * vec2f(counts[first + 1u]); }
  if (PAIRS > 2u) { sum += colours.third * vec2f(counts[first + 2u]); }
  return sum;
}

// The mean colour of `sum` at the brightness of its density, which is also returned in w.
// Density 1 is the exposure's reference. Thin haze is lifted, and dense cores level off and whiten.
fn lit(sum: vec4f, gain: f32) -> vec4f {
  let density = sum.w * gain;
  let perCount = gain * 1.6 * inverseSqrt(0.35 + density * (1.2 + density));
  let brightness = sum.w * perCount;
  let heat = brightness * brightness;
  return vec4f(sum.rgb * perCount + 0.1 * heat * heat, brightness);
}
