// Reduces flights to counts and histograms for each exit. src/simulation/statistics.ts describes them.
import constants::{WORKGROUP_SIZE, BIN_COUNT, BIN_SHIFT, FIRST_BIN};
import package::common::bindings::{positions, records};
import package::common::particle::{FLYING, LANDED, INVALID, FATE_BITS, EXIT_BITS, EXIT_SHIFT};
import package::step::records::turnsOf;

struct Arguments {
  firstSlot: u32,
  count: u32,
}

@group(0) @binding(9) var<uniform> args: Arguments;

// Non-negative floats order like their bit patterns. The minimum is kept inverted, so that a zeroed buffer
// is an empty histogram.
struct Histogram {
  invertedMinimum: atomic<u32>,
  maximum: atomic<u32>,
  bins: array<atomic<u32>, BIN_COUNT>,
}

// `measures` is in the order of MEASURES on the host.
struct GroupStatistics {
  fates: array<atomic<u32>, 4>,
  measures: array<Histogram, 4>,
}

@group(1) @binding(0) var<storage, read_write> groups: array<GroupStatistics>;

fn addSample(group: u32, measure: u32, value: f32) {
  let bits = bitcast<u32>(value) & 0x7fffffffu;
  let bin = clamp(bits >> BIN_SHIFT, FIRST_BIN, FIRST_BIN + BIN_COUNT - 1u) - FIRST_BIN;
  atomicMax(&groups[group].measures[measure].invertedMinimum, ~bits);
  atomicMax(&groups[group].measures[measure].maximum, bits);
  atomicAdd(&groups[group].measures[measure].bins[bin], 1u);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) thread: vec3u) {
  if (thread.x >= args.count) { return; }
  let slot = args.firstSlot + thread.x;
  let stored = positions[slot];
  let record = records[slot];
  let fate = stored.status & FATE_BITS;
  let group = (stored.status & EXIT_BITS) >> EXIT_SHIFT;
  atomicAdd(&groups[group].fates[fate], 1u);
  if (fate == INVALID) { return; }
  if (fate != FLYING) { addSample(group, 0u, record.fateTime); }
  if (fate == LANDED) { addSample(group, 1u, record.fateTime); }
  addSample(group, 2u, sqrt(record.maxDistanceSquared));
  addSample(group, 3u, turnsOf(stored, record));
}
