// Position Verlet in summed form. The state is the position x and the last displacement d, and a step is
// d += deltaDisplacement, x += d. Drag is centred in time, so the step stays second order.
import package::common::force_sample::ForceSample;

// What one step adds to d. Adding this, and not scaling d, rounds d only once a step.
fn deltaDisplacement(forces: ForceSample, displacement: vec3f, dt: f32) -> vec3f {
  let drag = forces.dragRate * dt;
  let scale = 1.0 / (1.0 + 0.5 * drag);
  return forces.acceleration * (dt * dt * scale) - (drag * scale) * displacement;
}

// The velocity at the same instant as the position, from the mean of the displacements before and after it.
fn velocityFrom(forces: ForceSample, displacement: vec3f, dt: f32) -> vec3f {
  return (displacement + 0.5 * deltaDisplacement(forces, displacement, dt)) * (1.0 / dt);
}

// The inverse of velocityFrom, which gives a second-order start.
fn displacementFrom(forces: ForceSample, velocity: vec3f, dt: f32) -> vec3f {
  return (velocity - (0.5 * dt) * (forces.acceleration - forces.dragRate * velocity)) * dt;
}
