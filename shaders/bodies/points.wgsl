import package::bindings::batch;
import package::bodies::start::Start;
import package::particle::NO_EXIT;
import package::random::LifeKey;
import package::scene::Forces;

// Only a map reads the start from here.
alias Parameters = package::bodies::point::Parameters;

// Position, velocity, lightness and 1 if it has a link, for each slot of the partition.
@group(0) @binding(6) var<storage, read> listed: array<f32>;

fn listedVector(at: u32) -> vec3f {
  return vec3f(listed[at], listed[at + 1u], listed[at + 2u]);
}

fn start(body: Parameters, forces: Forces, key: LifeKey) -> Start {
  let at = 8u * (key.index - batch.firstIndex);
  return Start(listedVector(at), listedVector(at + 3u), NO_EXIT, listed[at + 7u] != 0.0, listed[at + 6u]);
}
