// The sum of the forces at one point. The acceleration is push − dragRate × velocity.
struct Field {
  push: vec3f, // m/s²
  dragRate: f32, // 1/s
  potential: f32, // m²/s²
  // The long-range attraction alone, in m/s²: what a cloud's circular speed is measured against.
  attraction: vec3f,
  zone: u32,
  // The normal of the ground that the point touches, or 0.
  ground: vec3f,
  // Of what the strip itself falls around: its part of the push, its potential, and the strip's velocity about it.
  outerPush: vec3f,
  outerPotential: f32,
  frameVelocity: vec3f,
}

// How a force learns a particle's velocity: it is drift + lead × acceleration.
struct Pace {
  drift: vec3f, // m/s
  lead: f32, // s
}

// Zone bits. A step that changes none of them needs no further look, and that is nearly every step.
const WEST = 1u; // x < 0
const BELOW = 2u; // h < 0
const TOUCHING = 4u;
const ESCAPING = 8u;
const OUT_OF_RANGE = 16u;
const STRUCK_COLLIDER = 32u;

fn addFields(one: Field, other: Field) -> Field {
  return Field(
    one.push + other.push,
    one.dragRate + other.dragRate,
    one.potential + other.potential,
    one.attraction + other.attraction,
    one.zone | other.zone,
    one.ground + other.ground,
    one.outerPush + other.outerPush,
    one.outerPotential + other.outerPotential,
    one.frameVelocity + other.frameVelocity,
  );
}
