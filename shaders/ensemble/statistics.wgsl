// Reduces flights to counts and histograms for each exit. src/simulation/statistics.ts describes them.
import constants::{WORKGROUP_SIZE, BIN_SHIFT, DIVERGED_TIME, MAX_EVENTS};
import package::common::bindings::{positions, records};
import package::common::particle::{FLYING, LANDED, INVALID, FATE_BITS, EXIT_BITS, EXIT_SHIFT, STEP_TOO_LONG, ROUNDING_LOSS, hasFlag};
import package::ensemble::copies::{args, originalOf};
import package::ensemble::histogram::Histogram;
import package::step::records::turnsOf;

// `measures` is in the order of MEASURES on the host.
struct GroupStatistics {
  fates: array<atomic<u32>, 4>,
  stepTooLong: atomic<u32>,
  roundingLoss: atomic<u32>,
  transitions: array<atomic<u32>, 16>,
  diverged: atomic<u32>,
  events: array<atomic<u32>, MAX_EVENTS>,
  measures: array<Histogram, 4>,
}

@group(1) @binding(0) var<storage, read_write> groups: array<GroupStatistics>;

fn addSample(group: u32, measure: u32, value: f32) {
  let bits = bitcast<u32>(value) & 0x7fffffffu;
  atomicMax(&groups[group].measures[measure].invertedMinimum, ~bits);
  atomicMax(&groups[group].measures[measure].maximum, bits);
  atomicAdd(&groups[group].measures[measure].bins[bits >> BIN_SHIFT], 1u);
}

fn countCopy(group: u32, slot: u32, copyFate: u32, copyTime: f32) {
  let fate = positions[slot].status & FATE_BITS;
  let time = records[slot].fateTime;
  atomicAdd(&groups[group].transitions[4u * fate + copyFate], 1u);
  if ((fate != copyFate) | ((fate != FLYING) & (abs(copyTime - time) > DIVERGED_TIME * time))) {
    atomicAdd(&groups[group].diverged, 1u);
  }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) thread: vec3u) {
  if (thread.x >= args.count) { return; }
  let slot = args.firstSlot + thread.x;
  let stored = positions[slot];
  let record = records[slot];
  let fate = stored.status & FATE_BITS;
  let group = (stored.status & EXIT_BITS) >> EXIT_SHIFT;
  if (slot >= args.firstCopy) {
    countCopy(group, originalOf(slot), fate, record.fateTime);
    return;
  }
  atomicAdd(&groups[group].fates[fate], 1u);
  @if(events) if (record.event != 0u) { atomicAdd(&groups[group].events[record.event - 1u], 1u); }
  if (hasFlag(stored.status, STEP_TOO_LONG)) { atomicAdd(&groups[group].stepTooLong, 1u); }
  if (hasFlag(stored.status, ROUNDING_LOSS)) { atomicAdd(&groups[group].roundingLoss, 1u); }
  if (fate == INVALID) { return; }
  if (fate != FLYING) { addSample(group, 0u, record.fateTime); }
  if (fate == LANDED) { addSample(group, 1u, record.fateTime); }
  addSample(group, 2u, sqrt(record.maxDistanceSquared));
  addSample(group, 3u, turnsOf(stored, record));
}
