// The vertices of a mesh, which the host has placed in the scene and listed in a buffer.
import package::bodies::initial_state::InitialState;
import package::bodies::points::listedStarts;
import package::common::particle::NO_EXIT;
import package::common::random::RandomKey;
import package::generated::forces::Forces;

struct Parameters {
  velocity: vec3f, // m/s
}

fn initialState(body: Parameters, forces: Forces, key: RandomKey) -> InitialState {
  let start = listedStarts[key.index];
  var low: vec3f;
  @if(compensated) low = start.positionLow;
  return InitialState(start.position, body.velocity, NO_EXIT, true, start.inverseMassScale, low);
}
