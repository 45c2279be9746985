import package::common::field::{Field, Pace};

struct Parameters {
  wind: vec3f, // m/s
  linear: f32, // kg/s
  quadratic: f32, // kg/m
}

// The velocity depends on this force's own rate. With u the velocity through the air, that leaves a
// quadratic in |u|, which is solved exactly: second order, and stable at any dt.
fn response(drag: Parameters, others: Field, pace: Pace, inverseMass: f32, steps: u32) -> Field {
  let slowed = 1.0 + pace.lead * others.dragRate;
  let undragged = length(pace.drift + pace.lead * others.push - slowed * drag.wind);
  let first = slowed + pace.lead * drag.linear * inverseMass;
  let second = pace.lead * drag.quadratic * inverseMass;
  let airSpeed = 2.0 * undragged / (first + sqrt(first * first + 4.0 * second * undragged));
  let rate = (drag.linear + drag.quadratic * airSpeed) * inverseMass;
  var result: Field;
  result.push = rate * drag.wind;
  result.dragRate = rate;
  return result;
}
