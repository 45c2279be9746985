// Angles without trigonometry: WGSL lets sin and cos be off by 2⁻¹¹, and atan2 be anything on the axes.

const TAU = 6.283185307179586;

// (cos, sin) of an angle in turns. Taylor series on one octant; the first term left out is under 2e-9.
fn unitCircle(turns: f32) -> vec2f {
  let quarters = round(4.0 * turns);
  let angle = TAU * (turns - 0.25 * quarters);
  let s = angle * angle;
  let cosine = 1.0 + s * (-1.0 / 2.0 + s * (1.0 / 24.0 + s * (-1.0 / 720.0 + s * (1.0 / 40320.0 - s * (1.0 / 3628800.0)))));
  let sine = angle * (1.0 + s * (-1.0 / 6.0 + s * (1.0 / 120.0 + s * (-1.0 / 5040.0 + s * (1.0 / 362880.0)))));
  let quadrant = i32(quarters);
  let turned = select(vec2f(cosine, sine), vec2f(-sine, cosine), (quadrant & 1) != 0);
  return select(turned, -turned, (quadrant & 2) != 0);
}

// x, y and the distance from the Z axis, nudged so that the axis itself lies at azimuth 0.
// Both nudges vanish in the rounding of any point more than a micrometre from the axis.
fn offAxis(position: vec3f) -> vec3f {
  let flat = vec2f(position.x + 1e-14, position.y);
  return vec3f(flat, sqrt(dot(flat, flat) + 1e-36));
}

// e, the unit vector away from the Z axis.
fn radial(position: vec3f) -> vec2f {
  let flat = offAxis(position);
  return flat.xy * (1.0 / flat.z);
}

// The azimuth in turns, from −1/4 to 3/4: it jumps on the −Y half-plane, the seam.
fn azimuthTurns(position: vec3f) -> f32 {
  let outward = radial(position);
  // Halving the angle from the X axis twice leaves a tangent of at most 0.42 for the series.
  let half = outward.y / (1.0 + abs(outward.x));
  let t = half / (1.0 + sqrt(1.0 + half * half));
  let s = t * t;
  let series = 1.0 + s * (-1.0 / 3.0 + s * (1.0 / 5.0 + s * (-1.0 / 7.0 + s * (1.0 / 9.0 + s * (-1.0 / 11.0 + s * (1.0 / 13.0))))));
  let fromXAxis = (4.0 / TAU) * t * series;
  return select(fromXAxis, 0.5 - fromXAxis, position.x < 0.0);
}
