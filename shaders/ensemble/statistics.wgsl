// Reduces flights to counts and histograms for each exit. src/simulation/statistics.ts describes them.
import constants::{WORKGROUP_SIZE, BIN_COUNT, BIN_SHIFT, FIRST_BIN};
import package::common::bindings::{batch, places, records};
import package::common::particle::{FLYING, LANDED, INVALID, FATE_BITS, EXIT_BITS, EXIT_SHIFT, turnsOf};

// The bits of floats that are not negative sort as integers. The least is inverted, so that both start from 0.
struct Histogram {
  invertedLeast: atomic<u32>,
  most: atomic<u32>,
  bins: array<atomic<u32>, BIN_COUNT>,
}

struct GroupTally {
  fates: array<atomic<u32>, 4>,
  measures: array<Histogram, 4>,
}

@group(1) @binding(0) var<storage, read_write> groups: array<GroupTally>;

fn note(group: u32, measure: u32, value: f32) {
  let bits = bitcast<u32>(value) & 0x7fffffffu;
  let bin = clamp(bits >> BIN_SHIFT, FIRST_BIN, FIRST_BIN + BIN_COUNT - 1u) - FIRST_BIN;
  atomicMax(&groups[group].measures[measure].invertedLeast, ~bits);
  atomicMax(&groups[group].measures[measure].most, bits);
  atomicAdd(&groups[group].measures[measure].bins[bin], 1u);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) thread: vec3u) {
  if (thread.x >= batch.count) { return; }
  let slot = batch.firstSlot + thread.x;
  let place = places[slot];
  let record = records[slot];
  let fate = place.status & FATE_BITS;
  let group = (place.status & EXIT_BITS) >> EXIT_SHIFT;
  atomicAdd(&groups[group].fates[fate], 1u);
  if (fate == INVALID) { return; }
  if (fate != FLYING) { note(group, 0u, record.fateTime); }
  if (fate == LANDED) { note(group, 1u, record.fateTime); }
  note(group, 2u, sqrt(record.farthestSquared));
  note(group, 3u, turnsOf(place, record));
}
