import package::draw::frame::frame;

// A channel's colour, for a solid.
fn paintOf(channel: f32) -> vec3f {
  let shares = saturate(1.0 - abs(channel - vec4f(0.0, 1.0, 2.0, 3.0)));
  let colours = frame.colours;
  return (colours.first * shares.xy + colours.second * shares.zw + colours.third[0] * saturate(channel - 3.0)).rgb;
}
