import package::common::bindings::batch;
import package::bodies::initial_state::Start;
import package::common::particle::NO_EXIT;
import package::common::random::LifeKey;
import package::scene::Forces;

// The start of a fate map's one point, which differs from flight to flight.
struct Parameters {
  position: vec3f,
  velocity: vec3f,
}

// Position, velocity, lightness and 1 if it has a link, for each slot of the partition.
@group(0) @binding(6) var<storage, read> listed: array<f32>;

fn listedVector(at: u32) -> vec3f {
  return vec3f(listed[at], listed[at + 1u], listed[at + 2u]);
}

@if(varied)
fn start(body: Parameters, forces: Forces, key: LifeKey) -> Start {
  return Start(body.position, body.velocity, NO_EXIT, false, 1.0);
}

@if(!varied)
fn start(body: Parameters, forces: Forces, key: LifeKey) -> Start {
  let at = 8u * (key.index - batch.firstIndex);
  return Start(listedVector(at), listedVector(at + 3u), NO_EXIT, listed[at + 7u] != 0.0, listed[at + 6u]);
}
