// The sum of the attractors' tidal tensors.
import constants::ATTRACTORS_ENTRIES;
import package::common::force_sample::Instant;
import package::forces::attractors::Parameters;
import package::lyapunov::linearisation::{Jacobian, tidalTensor};

fn jacobian(attractors: Parameters, position: vec3f, velocity: vec3f, inverseMass: f32, time: Instant) -> Jacobian {
  var result = Jacobian();
  for (var index = 0u; index < ATTRACTORS_ENTRIES; index++) {
    let attractor = attractors.all[index];
    let offset = attractor.position - position;
    result.byPosition += tidalTensor(attractor.gm, offset, dot(offset, offset) + attractor.softeningSquared);
  }
  return result;
}
