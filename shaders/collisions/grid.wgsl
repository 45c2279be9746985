// A hashed grid without bounds. Each bucket is a linked list, whose order depends on atomics and so must decide nothing.
import constants::MAX_VISITS;
import package::collisions::bindings::{CollidingBody, collisions, spheres, grid, INDEX_BITS, NO_INDEX};

// The key is linear, so cells along X are neighbours in memory. These factors spread a box of cells evenly over a table
// of any size, and two cells of a level that share a bucket and a tag are over 100 cells apart.
const KEY_FACTORS = vec3u(1u, 32958427u, 36384929u);
const LEVEL_FACTOR = 0x9e3779b1u;

fn cellOf(position: vec3f, level: u32) -> vec3i {
  let inverseSide = 1.0 / (2.0 * collisions.levels[level].radius + grid.skin);
  return vec3i(floor(clamp(position * inverseSide, vec3f(-1e9), vec3f(1e9))));
}

fn keyOf(cell: vec3i, level: u32) -> u32 {
  return dot(bitcast<vec3u>(cell), KEY_FACTORS) + level * LEVEL_FACTOR;
}

fn bucketOf(key: u32) -> u32 {
  return key & (collisions.buckets - 1u);
}

// The key's next ten bits, at the top of a word. `tagFactor` shifts them there.
fn tagOf(key: u32, tagFactor: u32) -> u32 {
  return (key * tagFactor) & ~NO_INDEX;
}

fn tagFactorOf() -> u32 {
  return 1u << (INDEX_BITS - collisions.bucketBits);
}

// A visit to every particle of one level in a box of cells.
struct Search {
  firstKey: u32,
  tagFactor: u32,
  size: vec3u,
  // The cell to open next, within the box.
  cell: vec3u,
  cellsLeft: u32,
  tag: u32,
  next: u32,
  visits: u32,
}

// The search of a level for whatever may be within `gap` of a particle. It is empty unless the particle is `searching`.
fn searchAround(position: vec3f, radius: f32, gap: f32, level: u32, searching: bool) -> Search {
  let reach = radius + collisions.levels[level].radius + gap + grid.travel;
  let first = cellOf(position - reach, level);
  let size = vec3u(cellOf(position + reach, level) - first) + 1u;
  // The middle cell comes first, where a crowded particle soonest finds that it is.
  return Search(keyOf(first, level), tagFactorOf(), size, size / 2u, select(0u, size.x * size.y * size.z, searching), 0u, NO_INDEX, 0u);
}

fn isCutShort(search: Search) -> bool {
  return search.visits >= MAX_VISITS;
}

fn goesOn(search: Search) -> bool {
  return ((search.cellsLeft != 0u) | (search.next != NO_INDEX)) & !isCutShort(search);
}

struct Candidate {
  index: u32,
  position: vec3f,
  // False if the bucket was empty, or the particle is from another cell with the same bucket.
  exists: bool,
}

// Takes the next particle of the open cell, or opens the next cell. One loop over both keeps threads converged.
fn nextCandidate(search: ptr<function, Search>) -> Candidate {
  let opens = (*search).next == NO_INDEX;
  let key = (*search).firstKey + dot((*search).cell, KEY_FACTORS);
  var index = (*search).next;
  if (opens) {
    index = grid.words[bucketOf(key)];
    (*search).tag = tagOf(key, (*search).tagFactor);
    (*search).cellsLeft--;
    let wraps = (*search).cell + 1u == (*search).size;
    let advances = vec3<bool>(true, wraps.x, wraps.x & wraps.y);
    (*search).cell = select((*search).cell, select((*search).cell + 1u, vec3u(), wraps), advances);
  }
  let found = index != NO_INDEX;
  let read = select(0u, index, found);
  let link = spheres[read].link;
  (*search).next = select(NO_INDEX, link & NO_INDEX, found);
  (*search).visits++;
  return Candidate(read, spheres[read].position, found & ((link & ~NO_INDEX) == (*search).tag));
}

// Whether a link joins two particles of a body.
fn areLinked(body: CollidingBody, one: u32, other: u32) -> bool {
  var linked = false;
  let first = min(one, other) - body.firstIndex;
  let second = max(one, other) - body.firstIndex;
  @if(hasImplicitLinks) {
    let columns = max(body.columns, 1u);
    let rows = second / columns - first / columns;
    let across = u32(abs(i32(second % columns) - i32(first % columns)));
    let inCloth = rows + across <= 2u;
    let inRope = (rows == 1u) & (second % body.islandSize != 0u);
    linked = (body.columns != 0u) & select(inCloth, inRope, columns == 1u);
  }
  @if(hasListedLinks)
  if (body.linksAt != 0u) {
    // Each row of links is sorted.
    var low = grid.words[body.linksAt + first];
    var high = grid.words[body.linksAt + first + 1u];
    while (low < high) {
      let middle = (low + high) / 2u;
      let partner = grid.words[middle];
      linked |= partner == second;
      low = select(low, middle + 1u, partner <= second);
      high = select(middle, high, partner <= second);
    }
  }
  return linked;
}

// Whether a candidate of a level is another particle within `gap` of this one, which no link joins to it.
fn isNeighbour(candidate: Candidate, level: u32, index: u32, position: vec3f, gap: f32) -> bool {
  let own = package::collisions::bindings::bodyOf(index);
  let other = package::collisions::bindings::bodyOf(candidate.index);
  let offset = (candidate.position - position) * (1.0 / collisions.leastRadius);
  let reach = (own.radius + other.radius + gap) * (1.0 / collisions.leastRadius);
  var near = candidate.exists & (candidate.index != index) & (other.level == level) & (dot(offset, offset) < reach * reach);
  @if(hasImplicitLinks || hasListedLinks)
  if (near & (own.firstIndex == other.firstIndex)) { near = !areLinked(own, index, candidate.index); }
  return near;
}
