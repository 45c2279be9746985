import package::common::field::Field;

// What one step adds to the displacement d. Adding it, and not scaling d, rounds d only once a step.
fn kick(field: Field, displacement: vec3f, dt: f32) -> vec3f {
  let drag = field.dragRate * dt;
  let share = 1.0 / (1.0 + 0.5 * drag);
  return field.push * (dt * dt * share) - (drag * share) * displacement;
}

// The velocity at the same instant as the position: the mean of the steps before and after.
fn velocityFrom(field: Field, displacement: vec3f, dt: f32) -> vec3f {
  return (displacement + 0.5 * kick(field, displacement, dt)) * (1.0 / dt);
}

// The second-order start, which velocityFrom undoes.
fn displacementFrom(field: Field, velocity: vec3f, dt: f32) -> vec3f {
  return (velocity - (0.5 * dt) * (field.push - field.dragRate * velocity)) * dt;
}
