// Tone maps a `weightedColour`. The result has the mean hue of `sum`, and a brightness that is also returned in w.
// Density is the count times the exposure's gain, and is 1 at the exposure's reference. The curve brightens sparse
// regions, and compresses dense ones and turns them toward white.
fn toneMap(sum: vec4f, gain: f32) -> vec4f {
  let density = sum.w * gain;
  let perCount = gain * 1.6 * inverseSqrt(0.35 + density * (1.2 + density));
  let brightness = sum.w * perCount;
  let brightnessSquared = brightness * brightness;
  return vec4f(sum.rgb * perCount + 0.1 * brightnessSquared * brightnessSquared, brightness);
}
