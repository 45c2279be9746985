// From counts to light. The counts buffer holds CHANNELS words a pixel, one for each colour in use.
// They stay below 2³¹, and converting from i32 is the cheaper.
override CHANNELS = 2u;

@group(0) @binding(1) var<storage, read> counts: array<i32>;

// The channels' colours weighted by their counts, and the total count in w.
fn gathered(colours: array<vec4f, 5>, pixel: u32) -> vec4f {
  let first = pixel * CHANNELS;
  var sum = f32(counts[first]) * colours[0] + f32(counts[first + 1u]) * colours[1];
  if (CHANNELS > 2u) { sum += f32(counts[first + 2u]) * colours[2]; }
  if (CHANNELS > 3u) { sum += f32(counts[first + 3u]) * colours[3]; }
  if (CHANNELS > 4u) { sum += f32(counts[first + 4u]) * colours[4]; }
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
