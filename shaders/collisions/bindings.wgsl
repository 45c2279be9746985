// Bind group 1 of the collision kernels, which run after each step in this order:
//
//   gather    copies every colliding particle into `spheres`, where other partitions can see it
//   schedule  decides whether the neighbour lists still hold
//   clear     empties the hashed grid, if they do not
//   insert    fills it again
//   list      finds each particle's neighbours in it
//   count     finds those that it touches, and nominates one for an impact
//   solve     applies the impulses
//
// An index counts through the colliding particles of all bodies.
import constants::{BODY_COUNT, BODY_BITS, MAX_LEVELS};

struct Arguments {
  count: u32,
  // The index of the particle in slot 0, and its body's place in `bodies`.
  firstIndex: u32,
  body: u32,
  stepsTaken: u32,
}

struct CollidingBody {
  firstIndex: u32,
  radius: f32, // m
  inverseMass: f32, // 1/kg
  // Its level of the grid.
  level: u32,
  // Where in the grid's `words` a listed body has its inverse masses, and the starts of its rows of links; or 0.
  massesAt: u32,
  linksAt: u32,
  // A cloth's columns, or 1 for ropes, or 0; and the particles of an island.
  columns: u32,
  islandSize: u32,
}

// The particles of one level differ in radius by less than a factor of 2, and its cells fit the largest.
struct Level {
  @size(16) radius: f32,
}

struct PairMaterial {
  restitution: f32,
  staticFriction: f32,
  @size(8) kineticFriction: f32,
}

struct Collisions {
  material: PairMaterial,
  leastRadius: f32, // m
  count: u32,
  levelCount: u32,
  // The grid's buckets are 2 to the power of these bits.
  buckets: u32,
  bucketBits: u32,
  @align(16) levels: array<Level, MAX_LEVELS>,
  bodies: array<CollidingBody, BODY_COUNT>,
}

// A particle as the last step left it.
struct Sphere {
  position: vec3f, // m
  // The next index in its bucket, and above that some more bits of its cell's key.
  link: u32,
  displacement: vec3f, // m
  // See summary.wgsl.
  summary: u32,
}

struct Grid {
  // No particle has moved further since the lists were built, in m. They hold all neighbours that were within `skin`.
  travel: f32,
  skin: f32,
  // It is 1 in a step that builds the lists.
  rebuilds: u32,
  // The steps since then.
  age: u32,
  // The bits of the square of this step's longest move, in m².
  longestMove: atomic<u32>,
  // The lists that were too short for the skin.
  overflows: atomic<u32>,
  // The first index in each bucket, and then the tables of listed bodies.
  @if(inserts) words: array<atomic<u32>>,
  @if(!inserts) words: array<u32>,
}

@group(0) @binding(9) var<uniform> args: Arguments;
@group(1) @binding(0) var<uniform> collisions: Collisions;
@group(1) @binding(1) var<storage, read_write> spheres: array<Sphere>;
@group(1) @binding(2) var<storage, read_write> grid: Grid;
// Binding 3 is the partition's lists, in neighbours.wgsl.

const INDEX_BITS = 22u;
// This ends a list, and is also the mask of an index.
const NO_INDEX = 0x3fffffu;
// The coordinates of a particle that takes no part.
const ABSENT = 1e18;

fn isPresent(position: vec3f) -> bool {
  return position.x != ABSENT;
}

// A binary search.
fn bodyOf(index: u32) -> CollidingBody {
  var found = 0u;
  for (var each = 0u; each < BODY_BITS; each++) {
    let later = found + (BODY_COUNT >> (each + 1u));
    found = select(found, later, collisions.bodies[later].firstIndex <= index);
  }
  return collisions.bodies[found];
}

// The same for a neighbour, which costs nothing in a scene with one colliding body.
fn bodyBeside(own: CollidingBody, index: u32) -> CollidingBody {
  @if(severalBodies) return bodyOf(index);
  @else return own;
}

fn inverseMassOf(body: CollidingBody, index: u32) -> f32 {
  @if(listsMasses) return select(bitcast<f32>(grid.words[body.massesAt + index - body.firstIndex]), body.inverseMass, body.massesAt == 0u);
  @else return body.inverseMass;
}
