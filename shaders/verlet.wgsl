import package::field::Field;
import package::particle::IN_CONTACT;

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

// In contact the forces are not the whole acceleration, and the last step alone gives the velocity.
fn reportedVelocity(field: Field, displacement: vec3f, dt: f32, status: u32) -> vec3f {
  @if(colliders) if ((status & IN_CONTACT) != 0u) { return displacement * (1.0 / dt); }
  return velocityFrom(field, displacement, dt);
}

// The second-order start, which velocityFrom undoes.
fn displacementFrom(field: Field, velocity: vec3f, dt: f32) -> vec3f {
  return (velocity - (0.5 * dt) * (field.push - field.dragRate * velocity)) * dt;
}
