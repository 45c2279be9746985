// Writes the sum of a particle's contacts into its state.
import constants::MAX_SHIFT;
import package::collisions::bindings::args;
import package::common::angles::branchCutCrossing;
import package::common::bindings::{sharedWorld, positions, motions, records, atStep};
import package::common::compensated::compensatedSum;
import package::common::particle::{PositionStatus, LINKED, STEP_TOO_LONG, ZONE_SHIFT, hasFlag, isFlying};
import package::common::zones::NEGATIVE_X;
import package::contact::surfaces::{surfaces, gathered, gatheredCount, gatherSurfacesAt};
import package::generated::forces::sampleForces;

// Takes out of a shift whatever it would add to an overlap with a collider.
@if(colliders)
fn keptOutOfColliders(slot: u32, radius: f32, position: vec3f, wanted: vec3f) -> vec3f {
  _ = gatherSurfacesAt(slot, radius, args.stepsTaken, position + wanted, 0.0);
  var shift = wanted;
  for (var entry = 0u; entry < gatheredCount; entry++) {
    let surface = surfaces[gathered[entry]];
    shift -= min(max(surface.w + dot(shift - wanted, surface.xyz), dot(shift, surface.xyz)), 0.0) * surface.xyz;
  }
  return shift;
}

fn allowedShift(slot: u32, radius: f32, position: vec3f, wanted: vec3f) -> vec3f {
  var shift = wanted * min(1.0, MAX_SHIFT / (length(wanted * (1.0 / radius)) + 1e-30));
  @if(colliders) shift = keptOutOfColliders(slot, radius, position, shift);
  // Only a step finds a landing, so it is left to a step to cross into the ground.
  @if(surface && fates) {
    let forces = atStep(sharedWorld, args.stepsTaken).forces;
    shift = select(shift, vec3f(), (sampleForces(forces, position + shift).zone & ~sampleForces(forces, position).zone & package::common::zones::ON_SURFACE) != 0u);
  }
  return shift;
}

// `kick` is added to the displacement and `shift` to the position, both in m.
fn applyContacts(slot: u32, radius: f32, kick: vec3f, wantedShift: vec3f, acceleration: vec3f, immovable: bool, tooLong: bool) {
  let stored = positions[slot];
  var status = stored.status | select(0u, STEP_TOO_LONG, tooLong);
  var position = stored.position;
  records[slot].accumulated.contactAcceleration = select(acceleration, vec3f(), immovable);
  if (!immovable & any((kick != vec3f()) | (wantedShift != vec3f()))) {
    let shift = allowedShift(slot, radius, stored.position, wantedShift);
    @if(compensated) {
      let moved = compensatedSum(position, records[slot].positionLow, shift, sharedWorld.opaqueZero);
      let kicked = compensatedSum(motions[slot].displacement, records[slot].displacementLow, kick, sharedWorld.opaqueZero);
      position = moved.high;
      records[slot].positionLow = moved.low;
      motions[slot].displacement = kicked.high;
      records[slot].displacementLow = kicked.low;
    }
    @else {
      position += shift;
      motions[slot].displacement += kick;
    }
    // The shift counts toward the particle's turns and its greatest distance.
    if (isFlying(status)) {
      records[slot].windings += branchCutCrossing(stored.position, position, stored.position.x < 0.0);
      records[slot].maxDistanceSquared = max(records[slot].maxDistanceSquared, dot(position, position));
    }
    @if(linked)
    if (hasFlag(status, LINKED)) { status = (status & ~(NEGATIVE_X << ZONE_SHIFT)) | select(0u, NEGATIVE_X << ZONE_SHIFT, position.x < 0.0); }
  }
  positions[slot] = PositionStatus(position, status);
}
