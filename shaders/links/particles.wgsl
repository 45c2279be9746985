// One pass over a large body's particles. The cue is the number of steps done.
import constants::WORKGROUP_SIZE;
import package::bindings::batch;
import package::links::cue::cue;
import package::links::particle_pass::passParticle;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) thread: vec3u) {
  if (thread.x < batch.count) { passParticle(thread.x, cue); }
}
