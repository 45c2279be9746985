// Takes a batch of steps on the fast path alone, and marks the free particles that need more for step.wgsl to repeat.
// It is for SwiftShader, which executes the slow path once for every call, needed or not, at the cost of some ten steps.
// In one kernel with the slow path, this loop is a fifth slower there.
import constants::WORKGROUP_SIZE;
import package::common::bindings::sharedWorld;
import package::step::free::tryFreeParticle;

struct Arguments {
  firstSlot: u32,
  count: u32,
  // The step count before the batch, and the steps in it.
  firstStep: u32,
  steps: u32,
}

@group(0) @binding(9) var<uniform> args: Arguments;

// SwiftShader runs 4 threads at once. Each takes many slots, so that it loads the uniforms only once.
const THREADS = 4u;

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) workgroupId: vec3u, @builtin(local_invocation_index) thread: u32) {
  let world = sharedWorld;
  let end = args.firstSlot + min((workgroupId.x + 1u) * WORKGROUP_SIZE, args.count);
  let firstStep = args.firstStep;
  let endStep = firstStep + args.steps;
  for (var slot = args.firstSlot + workgroupId.x * WORKGROUP_SIZE + thread; slot < end; slot += THREADS) {
    @if(emits) if (package::step::emission::deferIfChanging(slot, firstStep, endStep)) { continue; }
    tryFreeParticle(world, slot, firstStep, endStep);
  }
}
