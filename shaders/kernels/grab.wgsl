// Holds one particle at a position, or releases it with a velocity.
import package::common::angles::branchCutCrossing;
import package::common::bindings::{atStep, sharedWorld, positions, motions, records};
import package::common::particle::{PositionStatus, Motion, INVALID, hasFlag, isFlying};
import package::common::particle::{FATE_BITS, STOPPED, EXIT_BITS, IN_CONTACT, HELD, LINKED, ACCURACY_BITS};
import package::step::properties::{inverseMassScaleOf, isConstrained, displacementFor};
import package::step::records::withoutLowParts;

struct Arguments {
  slot: u32,
  stepsTaken: u32,
  // It is 1 to release the particle with `velocity`, and 0 to hold it at `position`.
  releases: u32,
  position: vec3f, // m
  velocity: vec3f, // m/s
}

@group(0) @binding(9) var<uniform> args: Arguments;

fn release(slot: u32, stored: PositionStatus) {
  let status = stored.status & ~(HELD | STOPPED | IN_CONTACT);
  positions[slot].status = status;
  motions[slot].displacement = select(
    displacementFor(atStep(sharedWorld, args.stepsTaken), slot, stored.position, args.velocity),
    args.velocity * sharedWorld.dt,
    isConstrained(status, args.stepsTaken),
  );
  if (hasFlag(status, LINKED)) { motions[slot].payload = bitcast<u32>(inverseMassScaleOf(slot)); }
}

// A free particle is moved at once, and the move counts toward its record.
fn holdFree(slot: u32, stored: PositionStatus) {
  if (isFlying(stored.status)) {
    records[slot].windings += branchCutCrossing(stored.position, args.position, stored.position.x < 0.0);
    records[slot].maxDistanceSquared = max(records[slot].maxDistanceSquared, dot(args.position, args.position));
  }
  positions[slot] = PositionStatus(args.position, (stored.status & (FATE_BITS | EXIT_BITS | ACCURACY_BITS)) | HELD | STOPPED);
  motions[slot].displacement = vec3f();
  records[slot] = withoutLowParts(records[slot]);
}

@compute @workgroup_size(1)
fn main() {
  let slot = args.slot;
  let stored = positions[slot];
  let held = hasFlag(stored.status, HELD);
  let ended = !held & hasFlag(stored.status, STOPPED);
  if (ended) {
    if ((stored.status & FATE_BITS) == INVALID) { return; }
    // Only a first life stops at a landing or an escape. Its number takes the place of the step count again.
    @if(!emits) motions[slot].payload = 0u;
  }
  if (args.releases != 0u) {
    if (held | ended) { release(slot, stored); }
  } else if (!hasFlag(stored.status, LINKED)) {
    holdFree(slot, stored);
  } else if (!held) {
    // A linked particle gets infinite mass here. The following steps move it to the goal that the host writes.
    positions[slot].status |= HELD;
    motions[slot] = Motion();
    @if(compensated) records[slot].displacementLow = vec3f();
  }
}
