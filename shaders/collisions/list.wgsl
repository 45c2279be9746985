// Builds the neighbour lists: all of them when the grid is new, and otherwise those that overflowed.
import constants::{WORKGROUP_SIZE, SLOTS_PER_THREAD, MAX_NEIGHBOURS, NEAR_GAP};
import package::collisions::bindings::{args, collisions, spheres, grid, NO_INDEX};
import package::collisions::grid::{searchAround, startOf, goesOn, isCutShort, visitNext};
import package::collisions::neighbours::{neighbours, indexIn, isLoaded};
import package::collisions::slots::slotsWith;
import package::collisions::summary::{OVERFLOWED, UNLISTED};
import package::common::particle::hasFlag;

// The loaded entries of the old list, in order, and one that ends them.
var<private> loaded: array<vec2u, MAX_NEIGHBOURS + 1u>;
// Their indices, and then those that the search has found, in any order. It stops at one too many.
var<private> unsorted: array<u32, 2u * MAX_NEIGHBOURS + 1u>;
// The new list. Every loop over it is unrolled, so it stays in registers.
var<private> sorted: array<u32, MAX_NEIGHBOURS>;

// Sorts this many of `unsorted` into `sorted`, each index once, and returns whether they fit.
fn sortIndices(count: u32) -> bool {
  var fits = true;
  for (var each = 0u; each < MAX_NEIGHBOURS; each++) { sorted[each] = NO_INDEX; }
  for (var at = 0u; at < count; at++) {
    var carried = unsorted[at];
    for (var each = 0u; each < MAX_NEIGHBOURS; each++) {
      let here = sorted[each];
      sorted[each] = select(here, carried, carried < here);
      carried = select(select(carried, here, carried < here), NO_INDEX, here == carried);
    }
    fits &= carried == NO_INDEX;
  }
  return fits;
}

// Appends the neighbours within `gap` to `unsorted` from `first` on, and returns where they end.
fn findNeighbours(index: u32, gap: f32, first: u32) -> u32 {
  let last = first + MAX_NEIGHBOURS;
  var end = first;
  for (var level = 0u; level < collisions.levelCount; level++) {
    let search = searchAround(index, spheres[index].position, gap, level);
    var cursor = startOf(search);
    for (var going = (end <= last) & goesOn(cursor); going; going = (end <= last) & goesOn(cursor)) {
      let visit = visitNext(search, cursor);
      cursor = visit.cursor;
      unsorted[end] = visit.index;
      end += u32(visit.index != NO_INDEX);
    }
    end = select(end, last + 1u, isCutShort(cursor));
  }
  return end;
}

fn buildList(slot: u32) {
  let index = args.firstIndex + slot;
  let stride = args.count;
  // A loaded contact stays listed at any gap, since its load may have to be taken back.
  var loadedCount = 0u;
  for (var each = 0u; each < MAX_NEIGHBOURS; each++) {
    let entry = neighbours[slot + each * stride];
    loaded[loadedCount] = entry;
    unsorted[loadedCount] = indexIn(entry);
    loadedCount += u32(isLoaded(entry));
  }
  loaded[loadedCount] = vec2u(NO_INDEX, 0u);

  // The first try has the whole skin, the second almost none, and the third only the loaded contacts.
  var flags = select(OVERFLOWED, 0u, grid.rebuilds != 0u);
  for (var fits = false; !fits; flags |= select(select(OVERFLOWED, UNLISTED, flags != 0u), 0u, fits)) {
    var end = loadedCount;
    if (!hasFlag(flags, UNLISTED)) { end = findNeighbours(index, select(grid.skin, NEAR_GAP * collisions.leastRadius, flags != 0u), loadedCount); }
    let isComplete = end <= loadedCount + MAX_NEIGHBOURS;
    fits = sortIndices(select(0u, end, isComplete)) & isComplete;
    if (!fits & (flags == 0u)) { atomicAdd(&grid.overflows, 1u); }
  }

  spheres[index].summary = flags;
  var next = 0u;
  for (var each = 0u; each < MAX_NEIGHBOURS; each++) {
    let old = loaded[next];
    let carriesLoad = (indexIn(old) == sorted[each]) & isLoaded(old);
    neighbours[slot + each * stride] = select(vec2u(sorted[each], 0u), old, carriesLoad);
    next += u32(carriesLoad);
  }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(workgroup_id) workgroupId: vec3u, @builtin(local_invocation_index) thread: u32) {
  let first = workgroupId.x * WORKGROUP_SIZE * SLOTS_PER_THREAD + thread;
  for (var left = slotsWith(select(OVERFLOWED, 0u, grid.rebuilds != 0u), first); left != 0u; left &= left - 1u) { buildList(first + WORKGROUP_SIZE * firstTrailingBit(left)); }
}
