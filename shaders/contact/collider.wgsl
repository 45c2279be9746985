// Lengths are in m. The module of shapes/ that `shape` picks says what the origin, radius and direction mean.
struct Collider {
  origin: vec3f,
  radius: f32,
  direction: vec3f,
  staticFriction: f32,
  kineticFriction: f32,
  restitution: f32,
  // An index into SHAPES in src/scene/colliders/index.ts.
  shape: u32,
  // Where a mesh's tree begins (see shells/tree.wgsl).
  treeRow: u32,
  // A box's axes as unit vectors, each with the half length along it in w.
  slabX: vec4f,
  slabY: vec4f,
  slabZ: vec4f,
  // The point that a motion turns it about. moving/pose.wgsl fills in the rest, for one instant.
  @if(movingColliders) pivot: vec3f,
  // It is 1 if the collider has turned, and otherwise 0.
  @if(movingColliders) turned: f32,
  @if(movingColliders) velocity: vec3f,
  @if(movingColliders) acceleration: vec3f,
  @if(movingColliders) spin: vec3f,
  @if(movingColliders) spinUp: vec3f,
  // The size of the offset along each axis, whose rounding enters a gap.
  @if(movingColliders) travelled: vec3f,
}

// Each module of shapes/ has these two functions:
//   fn signedDistance(collider: Collider, position: vec3f) -> vec4f
//     gives the outward unit normal, and in w the distance from the surface, which is negative inside.
//   fn meshPoint(collider: Collider, view: MeshView, uv: vec2f) -> MeshPoint
//     wraps the unit square around the surface, for drawing.

struct MeshView {
  // Two unit vectors, perpendicular to each other and to the collider's direction.
  tangents: mat2x3f,
  // An unbounded surface is drawn this far around the camera's focus, with grid lines this far apart.
  focus: vec3f,
  extent: f32,
  lineSpacing: f32,
}

struct MeshPoint {
  position: vec3f,
  normal: vec3f,
  // On an unbounded surface: the position in grid lines, and then the offset from the focus in extents. Otherwise NO_GRID.
  grid: vec4f,
}

const NO_GRID = vec4f(0.5, 0.5, 0.0, 0.0);
