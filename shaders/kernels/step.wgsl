// Takes a batch of steps for a range of free particles, one particle a thread.
import constants::WORKGROUP_SIZE;
import package::step::free::stepFreeParticle;

struct Arguments {
  firstSlot: u32,
  count: u32,
  // The step count before the batch, and the steps in it.
  firstStep: u32,
  steps: u32,
}

@group(0) @binding(9) var<uniform> args: Arguments;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) thread: vec3u) {
  if (thread.x >= args.count) { return; }
  let slot = args.firstSlot + thread.x;
  stepFreeParticle(slot, args.firstStep, args.firstStep + args.steps);
}
