import package::bodies::launch::{Cloud, launch};
import package::bodies::start::Start;
import package::random::LifeKey;
import package::scene::Forces;

@group(0) @binding(5) var<uniform> body: Cloud;

fn start(forces: Forces, key: LifeKey) -> Start {
  return launch(body, forces, key);
}
