// The frame's acceleration is uniform, which leaves the Sun's tidal tensor.
import package::common::angles::unitCircle;
import package::common::force_sample::Instant;
import package::common::rotation::turnsAfter;
import package::forces::sun::Parameters;
import package::lyapunov::linearisation::{Jacobian, tidalTensor};

fn jacobian(sun: Parameters, position: vec3f, velocity: vec3f, inverseMass: f32, time: Instant) -> Jacobian {
  let offset = vec3f(unitCircle(turnsAfter(sun.rotation, time)), 0.0) - position * (1.0 / sun.distance);
  return Jacobian(tidalTensor(sun.gm / sun.distance / sun.distance / sun.distance, offset, dot(offset, offset) + 1e-18), mat3x3f());
}
