// A hashed grid without bounds. Each bucket is a linked list, whose order depends on atomics and so must decide nothing.
import constants::MAX_VISITS;
import package::collisions::bindings::{CollidingBody, collisions, spheres, grid, bodyOf, bodyBeside, isPresent, INDEX_BITS, NO_INDEX};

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

// A visit to every particle of one level near a point. A software adapter would load a uniform anew at each use, so the
// search has copies of those that it needs.
struct Search {
  index: u32,
  position: vec3f,
  body: CollidingBody,
  // The particle's radius and the gap that is searched, in m, and a factor that keeps their squares in range.
  reach: f32,
  scale: f32,
  level: u32,
  bucketMask: u32,
  tagFactor: u32,
  // The box of cells.
  firstKey: u32,
  size: vec3u,
}

// What changes during a search.
struct Cursor {
  // The cell to open next, within the box.
  cell: vec3u,
  cellsLeft: u32,
  // The next particle of the open cell, with that cell's tag.
  link: u32,
  visits: u32,
}

// The search of a level for whatever is within `gap` of a particle.
fn searchAround(index: u32, position: vec3f, gap: f32, level: u32) -> Search {
  let body = bodyOf(index);
  let reach = body.radius + gap;
  let halfSide = reach + collisions.levels[level].radius + grid.travel;
  let first = cellOf(position - halfSide, level);
  let size = select(vec3u(), vec3u(cellOf(position + halfSide, level) - first) + 1u, isPresent(position));
  return Search(index, position, body, reach, 1.0 / collisions.leastRadius, level, collisions.buckets - 1u, tagFactorOf(), keyOf(first, level), size);
}

// The middle cell comes first, where a crowded particle soonest finds that it is.
fn startOf(search: Search) -> Cursor {
  let size = search.size;
  return Cursor(size / 2u, size.x * size.y * size.z, NO_INDEX, 0u);
}

fn isCutShort(cursor: Cursor) -> bool {
  return cursor.visits >= MAX_VISITS;
}

fn goesOn(cursor: Cursor) -> bool {
  return ((cursor.cellsLeft != 0u) | ((cursor.link & NO_INDEX) != NO_INDEX)) & !isCutShort(cursor);
}

struct Visit {
  cursor: Cursor,
  // The visited particle if it is a neighbour, or NO_INDEX; and the searching particle's position less its own, scaled.
  index: u32,
  offset: vec3f,
}

// Visits the next particle of the open cell, or the first of the next cell. One loop over both keeps threads converged.
fn visitNext(search: Search, before: Cursor) -> Visit {
  var cursor = before;
  if ((before.link & NO_INDEX) == NO_INDEX) {
    let key = search.firstKey + dot(before.cell, KEY_FACTORS);
    let wraps = before.cell + 1u == search.size;
    cursor.link = grid.words[key & search.bucketMask] | tagOf(key, search.tagFactor);
    cursor.cell = select(before.cell, select(before.cell + 1u, vec3u(), wraps), vec3<bool>(true, wraps.x, wraps.x & wraps.y));
    cursor.cellsLeft--;
  }
  let tag = cursor.link & ~NO_INDEX;
  // An empty bucket gives the particle itself, which is no neighbour.
  let isEmpty = (cursor.link & NO_INDEX) == NO_INDEX;
  let index = select(cursor.link & NO_INDEX, search.index, isEmpty);
  let link = spheres[index].link;
  let offset = (search.position - spheres[index].position) * search.scale;
  cursor.link = select(link & NO_INDEX, NO_INDEX, isEmpty) | tag;
  cursor.visits++;

  let other = bodyBeside(search.body, index);
  let reach = (search.reach + other.radius) * search.scale;
  // Another tag or level belongs to a cell that shares the bucket.
  var near = (index != search.index) & ((link & ~NO_INDEX) == tag) & (other.level == search.level) & (dot(offset, offset) < reach * reach);
  @if(hasImplicitLinks || hasListedLinks)
  if (near & (other.firstIndex == search.body.firstIndex)) { near = !areLinked(search.body, search.index, index); }
  return Visit(cursor, select(NO_INDEX, index, near), offset);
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
