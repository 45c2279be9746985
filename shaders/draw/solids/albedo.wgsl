import package::draw::common::frame::frame;

// The linear colour of a channel. A fractional channel interpolates between its neighbours.
fn albedoOf(channel: f32) -> vec3f {
  let weights = saturate(1.0 - abs(channel - vec4f(0.0, 1.0, 2.0, 3.0)));
  let colours = frame.colours;
  return (colours.first * weights.xy + colours.second * weights.zw + colours.third[0] * saturate(channel - 3.0)).rgb;
}
