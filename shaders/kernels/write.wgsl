// Gives a range of particles the positions and velocities that the host lists, as holding and releasing each would.
import package::common::angles::branchCutCrossing;
import package::common::bindings::{atStep, sharedWorld, positions, motions, records};
import package::common::particle::{PositionStatus, INVALID, hasFlag, isFlying};
import package::common::particle::{FATE_BITS, STOPPED, IN_CONTACT, HELD, LINKED};
import package::step::properties::{inverseMassScaleOf, isConstrained, displacementFor};
import package::step::records::withoutLowParts;
import constants::WORKGROUP_SIZE;

struct NewState {
  position: vec3f, // m
  // What rounding to f32 left out of the position, for extended precision.
  positionLow: vec3f, // m
  velocity: vec3f, // m/s
}

struct Arguments {
  firstSlot: u32,
  count: u32,
  stepsTaken: u32,
}

@group(1) @binding(0) var<storage, read_write> states: array<NewState>;
@group(1) @binding(1) var<uniform> args: Arguments;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) thread: vec3u) {
  if (thread.x >= args.count) { return; }
  let slot = args.firstSlot + thread.x;
  let stored = positions[slot];
  let state = states[thread.x];
  let held = hasFlag(stored.status, HELD);
  let ended = !held & hasFlag(stored.status, STOPPED);
  if (ended & ((stored.status & FATE_BITS) == INVALID)) { return; }

  var record = withoutLowParts(records[slot]);
  @if(compensated) record.positionLow = state.positionLow;
  if (isFlying(stored.status)) {
    record.windings += branchCutCrossing(stored.position, state.position, stored.position.x < 0.0);
    record.maxDistanceSquared = max(record.maxDistanceSquared, dot(state.position, state.position));
  }
  records[slot] = record;

  let status = select(stored.status & ~(STOPPED | IN_CONTACT), stored.status, held);
  positions[slot] = PositionStatus(state.position, status);
  let displacement = select(
    displacementFor(atStep(sharedWorld, args.stepsTaken), slot, state.position, state.velocity),
    state.velocity * sharedWorld.dt,
    isConstrained(status, args.stepsTaken),
  );
  motions[slot].displacement = select(displacement, vec3f(), held);
  // A stopped particle's payload was its step count. Only a first life stops, so a free one's is now 0.
  @if(!emits) if (ended) { motions[slot].payload = select(0u, bitcast<u32>(inverseMassScaleOf(slot)), hasFlag(status, LINKED)); }
}
