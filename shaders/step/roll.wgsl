import package::common::angles::{TAU, unitCircle};
import package::common::particle::Record;

// Turns a ball through one step. On a surface it spins as its move dictates; with a `normal` of 0 it keeps its spin.
fn rolled(before: Record, normal: vec3f, shift: vec3f, radius: f32, dt: f32) -> Record {
  var record = before;
  record.spin = select(record.spin, cross(normal, shift) * (1.0 / (radius * dt)), dot(normal, normal) > 0.5);
  let rate = length(record.spin);
  let half = unitCircle(fract(rate * dt * (0.5 / TAU)));
  let axis = record.spin * (half.y / (rate + 1e-30));
  let old = record.orientation;
  let turned = vec4f(half.x * old.xyz + old.w * axis + cross(axis, old.xyz), half.x * old.w - dot(axis, old.xyz));
  // One round of Newton's method undoes a step's rounding of the length.
  record.orientation = turned * (1.5 - 0.5 * dot(turned, turned));
  return record;
}

fn unrolled(before: Record) -> Record {
  var record = before;
  record.orientation = vec4f(0.0, 0.0, 0.0, 1.0);
  record.spin = vec3f();
  return record;
}
