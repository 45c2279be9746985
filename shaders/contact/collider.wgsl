// Lengths are in m. A sphere is a capsule of no length.
struct Collider {
  origin: vec3f,
  // 0 for a plane.
  radius: f32,
  // A plane's unit normal, or a capsule's axis from its origin.
  direction: vec3f,
  staticFriction: f32,
  kineticFriction: f32,
  restitution: f32,
}
