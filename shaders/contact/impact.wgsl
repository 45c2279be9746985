// The first time in a step that a particle reaches a surface from outside. Times are in steps.
struct Impact {
  fraction: f32,
  // The move up to then, and the velocity just before.
  shift: vec3f,
  velocity: vec3f,
}

// The fraction of an impact that did not happen. It is above 1, so any real event comes sooner.
const NO_IMPACT = 2.0;

fn noImpact() -> Impact {
  return Impact(NO_IMPACT, vec3f(), vec3f());
}

// The time at which a positive gap first closes at this rate and acceleration, or NO_IMPACT.
fn timeToClose(gap: f32, rate: f32, acceleration: f32) -> f32 {
  let discriminant = rate * rate - 2.0 * acceleration * gap;
  // Each form of the root is used where it does not cancel.
  let sum = sqrt(abs(discriminant)) + abs(rate);
  let ratio = select(vec2f(sum, -acceleration), vec2f(gap + gap, sum), rate < 0.0);
  return select(NO_IMPACT, ratio.x / ratio.y, (discriminant >= 0.0) & (ratio.x < NO_IMPACT * ratio.y));
}
