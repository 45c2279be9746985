// Sums up each particle's contacts for its neighbours (see summary.wgsl).
import constants::{WORKGROUP_SIZE, MAX_NEIGHBOURS, MAX_CONTACTS, RESTING_STEPS};
import package::collisions::bindings::{args, collisions, spheres, bodyOf, NO_INDEX};
import package::collisions::grid::{searchAround, goesOn, isCutShort, nextCandidate, isNeighbour};
import package::collisions::neighbours::{neighbours, entryAt, indexIn, isLoaded, listsIndex};
import package::collisions::summary::{OVERFLOWED, UNLISTED, CROWDED, IMMOVABLE, SUPPORTED, nomineeBits, restingBits};
import package::common::bindings::{sharedWorld, partitionInfo, positions, records, atStep};
import package::common::particle::{STOPPED, IN_CONTACT, HELD, LINKED, hasFlag};
import package::common::zones::ON_SURFACE;
import package::generated::forces::sampleForces;

// Among the new contacts, the one that closes fastest. Two particles that nominate each other have an impact.
struct Nominee {
  index: u32,
  approach: f32,
}

// Both vectors are those of this particle against the other.
fn nominate(best: Nominee, index: u32, offset: vec3f, relativeMove: vec3f, isNew: bool) -> Nominee {
  let approach = -dot(offset, relativeMove) * inverseSqrt(dot(offset, offset) + 1e-30);
  let wins = isNew & ((approach > best.approach) | ((approach == best.approach) & (approach > 0.0) & (index < best.index)));
  return Nominee(select(best.index, index, wins), select(best.approach, approach, wins));
}

// The bits that do not depend on the neighbours.
fn ownBits(slot: u32) -> u32 {
  let stored = positions[slot];
  let forces = sampleForces(atStep(sharedWorld, args.stepsTaken).forces, stored.position);
  let load = length(records[slot].accumulated.contactAcceleration);
  let resting = RESTING_STEPS * (length(forces.acceleration) + load) * (sharedWorld.dt * sharedWorld.dt);
  let immovable = hasFlag(stored.status, STOPPED | HELD) | (partitionInfo.material.holdBackFactor == 0.0);
  let supported = immovable | hasFlag(stored.status, IN_CONTACT | LINKED) | hasFlag(forces.zone, ON_SURFACE) | (load > 0.0);
  return select(0u, IMMOVABLE, immovable) | select(0u, SUPPORTED, supported) | restingBits(resting / collisions.leastRadius);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) thread: vec3u) {
  let slot = thread.x;
  if (slot >= args.count) { return; }
  let index = args.firstIndex + slot;
  let own = spheres[index];
  let radius = collisions.bodies[args.body].radius;
  let scale = 1.0 / collisions.leastRadius;
  var nominee = Nominee(NO_INDEX, 0.0);
  var contacts = 0u;

  var bit = 1u;
  var entry = neighbours[entryAt(slot, 0u)];
  for (var next = 1u; indexIn(entry) != NO_INDEX; next++) {
    let other = indexIn(entry);
    let offset = (own.position - spheres[other].position) * scale;
    let reach = (radius + bodyOf(other).radius) * scale;
    let overlaps = dot(offset, offset) < reach * reach;
    contacts |= select(0u, bit, overlaps | isLoaded(entry));
    nominee = nominate(nominee, other, offset, own.displacement - spheres[other].displacement, overlaps & !isLoaded(entry));
    bit += bit;
    entry = select(vec2u(NO_INDEX, 0u), neighbours[entryAt(slot, next % MAX_NEIGHBOURS)], next < MAX_NEIGHBOURS);
  }

  var flags = own.summary & (OVERFLOWED | UNLISTED);
  if (hasFlag(flags, UNLISTED)) {
    let listed = contacts;
    contacts = countOneBits(listed);
    let limit = min(u32(round(f32(MAX_NEIGHBOURS) * (1.0 + radius * scale) * (1.0 + radius * scale))), MAX_CONTACTS);
    for (var level = 0u; level < collisions.levelCount; level++) {
      for (var search = searchAround(own.position, radius, 0.0, level, true); (contacts <= limit) & goesOn(search); contacts |= select(0u, 0xfffu, isCutShort(search))) {
        let candidate = nextCandidate(&search);
        let isNew = isNeighbour(candidate, level, index, own.position, 0.0) && !listsIndex(slot, candidate.index, listed);
        contacts += u32(isNew);
        nominee = nominate(nominee, candidate.index, (own.position - candidate.position) * scale, own.displacement - spheres[candidate.index].displacement, isNew);
      }
    }
    flags |= select(0u, CROWDED, contacts > limit);
  }
  spheres[index].summary = contacts | flags | ownBits(slot) | select(nomineeBits(nominee.index), 0u, nominee.index == NO_INDEX);
}
