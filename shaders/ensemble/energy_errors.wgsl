// Reduces the sizes of the particles' changes in energy to a histogram. It counts those that are flying and not held.
import constants::{WORKGROUP_SIZE, BIN_SHIFT};
import package::common::bindings::{positions, records};
import package::common::particle::{FATE_BITS, HELD};
import package::ensemble::histogram::Histogram;
import package::step::observe::observe;

struct Arguments {
  firstSlot: u32,
  count: u32,
  stepsTaken: u32,
}

@group(0) @binding(9) var<uniform> args: Arguments;
@group(1) @binding(0) var<storage, read_write> errors: Histogram;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) thread: vec3u) {
  if (thread.x >= args.count) { return; }
  let slot = args.firstSlot + thread.x;
  let bits = bitcast<u32>(observe(slot, args.stepsTaken).energy - records[slot].accumulated.startEnergy) & 0x7fffffffu;
  if (((positions[slot].status & (FATE_BITS | HELD)) != 0u) | (bits >= 0x7f800000u)) { return; }
  atomicMax(&errors.invertedMinimum, ~bits);
  atomicMax(&errors.maximum, bits);
  atomicAdd(&errors.bins[bits >> BIN_SHIFT], 1u);
}
