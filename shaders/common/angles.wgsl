// Angles, measured in turns, without the built-in trigonometry:
// WGSL lets sin and cos be off by 2⁻¹¹, and atan2 be anything on the axes.

const TAU = 6.283185307179586;

// The cosine and sine of an angle in turns, by Taylor series within ±1/8 turn; the first term left out is under 2e-9.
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

// Returns x, y and the distance from the Z axis, offset so that the axis itself lies at azimuth 0.
// Both offsets vanish in the rounding of any point more than a micrometre from the axis.
fn cylindrical(position: vec3f) -> vec3f {
  let planar = vec2f(position.x + 1e-14, position.y);
  return vec3f(planar, sqrt(dot(planar, planar) + 1e-36));
}

// The unit vector e that points away from the Z axis.
fn radial(position: vec3f) -> vec2f {
  let planar = cylindrical(position);
  return planar.xy * (1.0 / planar.z);
}

// The azimuth in turns, from −1/4 to 3/4: its branch cut is the −Y half-plane.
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

// Returns +1 for a move that crosses the azimuth's branch cut counter-clockwise, −1 for clockwise, and otherwise 0.
fn branchCutCrossing(before: vec3f, after: vec3f, wasNegativeX: bool) -> i32 {
  let crossed = (wasNegativeX != (after.x < 0.0)) & (radial(before).y + radial(after).y < 0.0);
  return select(0, select(-1, 1, wasNegativeX), crossed);
}

// Turns a vector of a meridian plane, given as (outward, Z), into space.
fn fromMeridian(outward: vec2f, vector: vec2f) -> vec3f {
  return vec3f(vector.x * outward, vector.y);
}
