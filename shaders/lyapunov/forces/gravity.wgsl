// Uniform gravity is the same everywhere.
import package::common::force_sample::Instant;
import package::forces::gravity::Parameters;
import package::lyapunov::linearisation::Jacobian;

fn jacobian(gravity: Parameters, position: vec3f, velocity: vec3f, inverseMass: f32, time: Instant) -> Jacobian {
  return Jacobian();
}
