// One listed point, whose start a fate map varies from flight to flight.
import package::bodies::start::Start;
import package::particle::NO_EXIT;
import package::random::LifeKey;
import package::scene::Forces;

struct Parameters {
  position: vec3f,
  velocity: vec3f,
}

fn start(body: Parameters, forces: Forces, key: LifeKey) -> Start {
  return Start(body.position, body.velocity, NO_EXIT, false, 1.0);
}
