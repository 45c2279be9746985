// What the Lyapunov exponent needs of a force. Its module in lyapunov/forces/, or its own if that is generated, has
//   fn jacobian(parameters, position: vec3f, velocity: vec3f, inverseMass: f32, time: Instant) -> Jacobian
//   fn crossing(parameters, step: Chord) -> Crossing          only if the force jumps
import package::common::force_sample::Instant;

// The derivatives of the whole acceleration, drag included, in 1/s² and 1/s. A column is the derivative by one component.
struct Jacobian {
  byPosition: mat3x3f,
  byVelocity: mat3x3f,
}

// The two ends of a step.
struct Chord {
  start: vec3f,
  end: vec3f,
  time: Instant,
  endTime: Instant,
}

// Where a step passes a surface on which a force jumps.
struct Crossing {
  found: bool,
  // The part of the step before the surface.
  fraction: f32,
  // A neighbour at an offset passes the surface dot(lead, offset) steps sooner, in 1/m.
  lead: vec3f,
}

fn diagonal(entry: f32) -> mat3x3f {
  return mat3x3f(entry, 0.0, 0.0, 0.0, entry, 0.0, 0.0, 0.0, entry);
}

// The matrix that takes v to column × dot(row, v).
fn outer(column: vec3f, row: vec3f) -> mat3x3f {
  return mat3x3f(column * row.x, column * row.y, column * row.z);
}

fn addJacobians(a: Jacobian, b: Jacobian) -> Jacobian {
  return Jacobian(a.byPosition + b.byPosition, a.byVelocity + b.byVelocity);
}

// The gradient of a point mass's pull. `offset` leads to or from the mass, and `rangeSquared` includes any softening.
fn tidalTensor(gm: f32, offset: vec3f, rangeSquared: f32) -> mat3x3f {
  let inverseRange = inverseSqrt(rangeSquared);
  let rate = gm * inverseRange * inverseRange * inverseRange;
  let unit = offset * inverseRange;
  return outer(3.0 * rate * unit, unit) - diagonal(rate);
}

// The arguments are a switching function at the two ends of a step: its gradient, and in w its value, which is 0 on the surface.
fn crossingOf(start: vec4f, end: vec4f) -> Crossing {
  let found = ((start.w < 0.0) & (end.w >= 0.0)) | ((start.w >= 0.0) & (end.w < 0.0));
  let inverseChange = 1.0 / (end.w - start.w);
  let fraction = -start.w * inverseChange;
  return Crossing(found, select(0.0, fraction, found), select(vec3f(), mix(start.xyz, end.xyz, fraction) * inverseChange, found));
}

// A step that passes two surfaces is taken to make both jumps at one of them.
fn firstOf(a: Crossing, b: Crossing) -> Crossing {
  return Crossing(a.found | b.found, select(b.fraction, a.fraction, a.found), select(b.lead, a.lead, a.found));
}
