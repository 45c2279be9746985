// Sums up each particle's contacts for its neighbours (see summary.wgsl).
import constants::{WORKGROUP_SIZE, MAX_NEIGHBOURS, MAX_CONTACTS, RESTING_STEPS};
import package::collisions::bindings::{args, collisions, spheres, bodyBeside, NO_INDEX};
import package::collisions::grid::{searchAround, startOf, goesOn, isCutShort, visitNext};
import package::collisions::neighbours::{neighbours, entryAt, indexIn, isLoaded, listsIndex};
import package::collisions::summary::{CONTACT_BITS, OVERFLOWED, UNLISTED, CROWDED, IMMOVABLE, SUPPORTED, nomineeBits, restingBits};
import package::common::bindings::{sharedWorld, partitionInfo, positions, records, atStep};
import package::common::particle::{STOPPED, IN_CONTACT, HELD, LINKED, hasFlag};
import package::common::zones::ON_SURFACE;
import package::generated::forces::sampleForces;

// Among the new contacts, the one that closes fastest. Two particles that nominate each other have an impact.
struct Nominee {
  index: u32,
  approach: f32,
}

// `offset` is the particle's position less the other's, at any scale.
fn nominate(best: Nominee, index: u32, other: u32, offset: vec3f) -> Nominee {
  let approach = dot(offset, spheres[other].displacement - spheres[index].displacement) * inverseSqrt(dot(offset, offset) + 1e-30);
  let wins = (approach > best.approach) | ((approach == best.approach) & (approach > 0.0) & (other < best.index));
  return Nominee(select(best.index, other, wins), select(best.approach, approach, wins));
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

struct Tally {
  // As in a summary's CONTACT_BITS.
  contacts: u32,
  nominee: Nominee,
}

fn tallyList(slot: u32, index: u32) -> Tally {
  let position = spheres[index].position;
  let body = collisions.bodies[args.body];
  let scale = 1.0 / collisions.leastRadius;
  let stride = args.count;
  var contacts = 0u;
  var fresh = 0u;
  var at = slot;
  var entry = neighbours[at];
  for (var bit = 1u; (indexIn(entry) != NO_INDEX) & (bit <= CONTACT_BITS); bit += bit) {
    let offset = (position - spheres[indexIn(entry)].position) * scale;
    let reach = (body.radius + bodyBeside(body, indexIn(entry)).radius) * scale;
    let overlaps = dot(offset, offset) < reach * reach;
    contacts |= select(0u, bit, overlaps | isLoaded(entry));
    fresh |= select(0u, bit, overlaps & !isLoaded(entry));
    at = select(at + stride, at, bit + bit > CONTACT_BITS);
    entry = neighbours[at];
  }

  var nominee = Nominee(NO_INDEX, 0.0);
  for (var left = fresh; left != 0u; left &= left - 1u) {
    let other = indexIn(neighbours[entryAt(slot, firstTrailingBit(left))]);
    nominee = nominate(nominee, index, other, (position - spheres[other].position) * scale);
  }
  return Tally(contacts, nominee);
}

fn nomineeBitsOf(tally: Tally) -> u32 {
  return select(nomineeBits(tally.nominee.index), 0u, tally.nominee.index == NO_INDEX);
}

@if(!unlisted)
@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) thread: vec3u) {
  if (thread.x >= args.count) { return; }
  let index = args.firstIndex + thread.x;
  let tally = tallyList(thread.x, index);
  spheres[index].summary = (spheres[index].summary & (OVERFLOWED | UNLISTED)) | tally.contacts | ownBits(thread.x) | nomineeBitsOf(tally);
}

// Completes the summary of an UNLISTED particle, whose list has only its loaded contacts.
fn countUnlisted(slot: u32) {
  let index = args.firstIndex + slot;
  let summary = spheres[index].summary;
  let listed = summary & CONTACT_BITS;
  let size = 1.0 + collisions.bodies[args.body].radius / collisions.leastRadius;
  let limit = min(u32(round(f32(MAX_NEIGHBOURS) * size * size)), MAX_CONTACTS);
  var tally = Tally(countOneBits(listed), Nominee(NO_INDEX, 0.0));
  for (var level = 0u; level < collisions.levelCount; level++) {
    let search = searchAround(index, spheres[index].position, 0.0, level);
    var cursor = startOf(search);
    while ((tally.contacts <= limit) & goesOn(cursor)) {
      let visit = visitNext(search, cursor);
      cursor = visit.cursor;
      if ((visit.index != NO_INDEX) && !listsIndex(slot, visit.index, listed)) {
        tally = Tally(tally.contacts + 1u, nominate(tally.nominee, index, visit.index, visit.offset));
      }
    }
    tally.contacts |= select(0u, CONTACT_BITS, isCutShort(cursor));
  }
  spheres[index].summary = (summary & ~CONTACT_BITS) | tally.contacts | select(0u, CROWDED, tally.contacts > limit) | nomineeBitsOf(tally);
}

@if(unlisted)
@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(workgroup_id) workgroupId: vec3u, @builtin(local_invocation_index) thread: u32) {
  let first = workgroupId.x * WORKGROUP_SIZE * constants::SLOTS_PER_THREAD + thread;
  for (var left = package::collisions::slots::slotsWith(UNLISTED, first); left != 0u; left &= left - 1u) {
    countUnlisted(first + WORKGROUP_SIZE * firstTrailingBit(left));
  }
}
