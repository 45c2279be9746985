// Builds the neighbour lists: all of them when the grid is new, and otherwise those that overflowed.
import constants::{WORKGROUP_SIZE, SLOTS_PER_THREAD, MAX_NEIGHBOURS, NEAR_GAP};
import package::collisions::bindings::{args, collisions, spheres, grid, bodyOf, isPresent, NO_INDEX};
import package::collisions::grid::{searchAround, goesOn, isCutShort, nextCandidate, isNeighbour};
import package::collisions::neighbours::{neighbours, entryAt, indexIn, isLoaded};
import package::collisions::slots::slotsWith;
import package::collisions::summary::{OVERFLOWED, UNLISTED};
import package::common::particle::hasFlag;

// The indices found so far, in rising order. Every loop over them is unrolled, so they stay in registers.
var<private> found: array<u32, MAX_NEIGHBOURS>;

// Inserts an index unless it is NO_INDEX or there already, and returns false if that pushed one out.
fn insert(index: u32) -> bool {
  var carried = index;
  for (var each = 0u; each < MAX_NEIGHBOURS; each++) {
    let here = found[each];
    found[each] = min(here, carried);
    carried = select(max(here, carried), NO_INDEX, here == carried);
  }
  return carried == NO_INDEX;
}

// Adds the neighbours within `gap`, and returns whether they fit.
fn findNeighbours(index: u32, gap: f32) -> bool {
  let position = spheres[index].position;
  var fits = true;
  for (var level = 0u; level < collisions.levelCount; level++) {
    for (var search = searchAround(position, bodyOf(index).radius, gap, level, isPresent(position)); fits & goesOn(search); fits &= !isCutShort(search)) {
      let candidate = nextCandidate(&search);
      fits = insert(select(NO_INDEX, candidate.index, isNeighbour(candidate, level, index, position, gap)));
    }
  }
  return fits;
}

fn buildList(slot: u32) {
  let index = args.firstIndex + slot;
  // A loaded contact stays listed at any gap, since its load may have to be taken back.
  var loaded = array<vec2u, MAX_NEIGHBOURS>();
  for (var each = 0u; each < MAX_NEIGHBOURS; each++) {
    let entry = neighbours[entryAt(slot, each)];
    loaded[each] = select(vec2u(NO_INDEX, 0u), entry, isLoaded(entry));
    found[each] = NO_INDEX;
  }
  for (var each = 0u; each < MAX_NEIGHBOURS; each++) { _ = insert(indexIn(loaded[each])); }
  let loadedOnly = found;

  // The first try has the whole skin, and the second almost none.
  var flags = select(OVERFLOWED, 0u, grid.rebuilds != 0u);
  for (var done = false; !done; done |= hasFlag(flags, UNLISTED)) {
    done = findNeighbours(index, select(grid.skin, NEAR_GAP * collisions.leastRadius, flags != 0u));
    if (!done) {
      if (flags == 0u) { atomicAdd(&grid.overflows, 1u); }
      flags |= select(OVERFLOWED, UNLISTED, flags != 0u);
      found = loadedOnly;
    }
  }

  spheres[index].summary = flags;
  for (var each = 0u; each < MAX_NEIGHBOURS; each++) {
    var entry = vec2u(found[each], 0u);
    for (var eachLoaded = 0u; eachLoaded < MAX_NEIGHBOURS; eachLoaded++) {
      entry = select(entry, loaded[eachLoaded], indexIn(loaded[eachLoaded]) == found[each]);
    }
    neighbours[entryAt(slot, each)] = entry;
  }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(workgroup_id) workgroupId: vec3u, @builtin(local_invocation_index) thread: u32) {
  let first = workgroupId.x * WORKGROUP_SIZE * SLOTS_PER_THREAD + thread;
  for (var left = slotsWith(select(OVERFLOWED, 0u, grid.rebuilds != 0u), first); left != 0u; left &= left - 1u) { buildList(first + WORKGROUP_SIZE * firstTrailingBit(left)); }
}
