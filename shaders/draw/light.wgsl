// From counts to light. A pixel has one count for each colour in use, stored in pairs. They stay below 2³¹.
override PAIRS = 1u;

@group(0) @binding(1) var<storage, read> counts: array<vec2i>;

fn weighted(pair: u32, first: vec4f, second: vec4f) -> vec4f {
  let count = vec2f(counts[pair]);
  return count.x * first + count.y * second;
}

// The channels' colours weighted by their counts, and the total count in w.
fn gathered(colours: array<vec4f, 6>, pixel: u32) -> vec4f {
  let first = pixel * PAIRS;
  var sum = weighted(first, colours[0], colours[1]);
  if (PAIRS > 1u) { sum += weighted(first + 1u, colours[2], colours[3]); }
  if (PAIRS > 2u) { sum += weighted(first + 2u, colours[4], colours[5]); }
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
