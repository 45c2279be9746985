// Counts each fate, each accuracy flag, and the steps of stopped particles. A thread sums many particles before it
// touches an atomic.
import constants::WORKGROUP_SIZE;
import package::common::bindings::{positions, motions, records};
import package::common::particle::{FATE_BITS, STOPPED, HELD, LINKED, STEP_TOO_LONG, ROUNDING_LOSS, hasFlag, isAbsent};

struct Arguments {
  firstSlot: u32,
  count: u32,
}

@group(0) @binding(9) var<uniform> args: Arguments;

struct Totals {
  fates: array<atomic<u32>, 4>,
  // These particles have no fate.
  absent: atomic<u32>,
  stepTooLong: atomic<u32>,
  roundingLoss: atomic<u32>,
  stopped: atomic<u32>,
  // The steps that the stopped particles took, as a 64-bit sum.
  stepsLow: atomic<u32>,
  stepsHigh: atomic<u32>,
}

@group(1) @binding(0) var<storage, read_write> totals: Totals;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) thread: vec3u, @builtin(num_workgroups) groups: vec3u) {
  var fates = vec4u();
  @if(emits) var absent = 0u;
  var stepTooLong = 0u;
  var roundingLoss = 0u;
  var stopped = 0u;
  var low = 0u;
  var high = 0u;
  for (var offset = thread.x; offset < args.count; offset += groups.x * WORKGROUP_SIZE) {
    let slot = args.firstSlot + offset;
    let status = positions[slot].status;
    fates += vec4u(vec4u(status & FATE_BITS) == vec4u(0u, 1u, 2u, 3u));
    stepTooLong += u32(hasFlag(status, STEP_TOO_LONG));
    roundingLoss += u32(hasFlag(status, ROUNDING_LOSS));
    // An emitter's particle never stops for good.
    @if(emits) absent += u32(isAbsent(status));
    @else if ((status & STOPPED) != 0u) {
      // A held particle's steps are not counted. Where the others keep theirs is said in common/particle.wgsl.
      var steps = select(motions[slot].payload, 0u, (status & HELD) != 0u);
      @if(linked) if ((status & LINKED) != 0u) { steps = u32(records[slot].windings); }
      stopped++;
      low += steps;
      high += u32(low < steps);
    }
  }
  @if(emits) {
    fates.w -= absent;
    atomicAdd(&totals.absent, absent);
  }
  for (var fate = 0u; fate < 4u; fate++) {
    if (fates[fate] != 0u) { atomicAdd(&totals.fates[fate], fates[fate]); }
  }
  if (stepTooLong != 0u) { atomicAdd(&totals.stepTooLong, stepTooLong); }
  if (roundingLoss != 0u) { atomicAdd(&totals.roundingLoss, roundingLoss); }
  if (stopped != 0u) {
    atomicAdd(&totals.stopped, stopped);
    let carried = atomicAdd(&totals.stepsLow, low) + low < low;
    atomicAdd(&totals.stepsHigh, high + u32(carried));
  }
}
