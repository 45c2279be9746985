// Takes a batch of steps for a range of free particles, WORKGROUP_SIZE of them a workgroup.
import constants::WORKGROUP_SIZE;
import package::common::bindings::positions;
import package::common::particle::{DEFERRED, hasFlag};
import package::step::free::stepFreeParticle;

struct Arguments {
  firstSlot: u32,
  count: u32,
  // The step count before the batch, and the steps in it.
  firstStep: u32,
  steps: u32,
  // It is 1 if fast_step.wgsl has taken this batch for all but the particles that it marked.
  onlyDeferred: u32,
}

@group(0) @binding(9) var<uniform> args: Arguments;

fn stepSlot(slot: u32) {
  @if(emits) package::step::emission::stepEmittedParticle(slot, args.firstStep, args.firstStep + args.steps);
  @else stepFreeParticle(slot, args.firstStep, args.firstStep + args.steps);
}

@if(!runsBothBranches)
@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) thread: vec3u) {
  if (thread.x >= args.count) { return; }
  stepSlot(args.firstSlot + thread.x);
}

// SwiftShader runs 4 threads at once, and each has a 32-bit mask of slots.
const THREADS = max(4u, (WORKGROUP_SIZE + 31u) / 32u);

// SwiftShader pays for the slow path at every call, so a thread first lists the slots that are left to step.
@if(runsBothBranches)
@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) workgroupId: vec3u, @builtin(local_invocation_index) thread: u32) {
  let first = args.firstSlot + workgroupId.x * WORKGROUP_SIZE + thread;
  let end = args.firstSlot + min((workgroupId.x + 1u) * WORKGROUP_SIZE, args.count);
  let takesAll = args.onlyDeferred == 0u;
  var left = 0u;
  var bit = 1u;
  for (var slot = first; slot < end; slot += THREADS) {
    left |= select(0u, bit, takesAll | hasFlag(positions[slot].status, DEFERRED));
    bit += bit;
  }
  for (; left != 0u; left &= left - 1u) {
    stepSlot(first + THREADS * firstTrailingBit(left));
  }
}
