// Keeps a particle outside the colliders, with Coulomb friction and restitution.
import constants::{COLLIDER_COUNT, CONTACT_PASSES, CONTACT_SKIN};
import package::common::arithmetic::positivePart;
import package::contact::collider::Collider;
import package::variation::colliderOf;

// Newton's method on a convex distance. A step that is short beside the solid needs two or three rounds.
const SEARCH_ROUNDS = 12u;
const NO_IMPACT = 2.0;

struct Colliders {
  all: array<Collider, COLLIDER_COUNT>,
}

@group(0) @binding(7) var<uniform> colliders: Colliders;

// A step after contact. The particle shifts by one vector and goes on with another, so that a bounce
// keeps its speed and leaving an overlap adds none.
struct Contact {
  shift: vec3f,
  displacement: vec3f,
  touched: bool,
  // Of the surface last touched in this step, or 0.
  normal: vec3f,
  // The fraction of the step at which it first arrived on a surface from outside, or NO_IMPACT.
  impact: f32,
}

// The outward normal, and in w the gap between the surface and a particle of this radius.
fn surfaceNear(collider: Collider, position: vec3f, radius: f32) -> vec4f {
  let offset = position - collider.origin;
  let along = dot(offset, collider.direction);
  if (collider.radius == 0.0) { return vec4f(collider.direction, along - radius); }
  let away = offset - saturate(along / (dot(collider.direction, collider.direction) + 1e-30)) * collider.direction;
  let distance = length(away);
  return vec4f(select(vec3f(0.0, 0.0, 1.0), away / (distance + 1e-30), distance > 1e-18), distance - collider.radius - radius);
}

fn collide(collider: Collider, before: Contact, position: vec3f, radius: f32, push: vec3f, dt: f32) -> Contact {
  var after = before;
  let skin = CONTACT_SKIN * (length(position) + length(collider.origin) + collider.radius + radius);
  var surface = surfaceNear(collider, position, radius);
  let startGap = surface.w;

  // Advance to where the tangent plane is met, which is never past the solid, until the gap has closed.
  var fraction = 0.0;
  for (var round = 0u; (round < SEARCH_ROUNDS) & (surface.w > skin); round++) {
    let approach = -dot(before.shift, surface.xyz);
    if (surface.w > (1.0 - fraction) * approach) { return before; }
    fraction += surface.w / approach;
    surface = surfaceNear(collider, position + fraction * before.shift, radius);
  }
  let normal = surface.xyz;
  let overlap = select(0.0, -startGap, startGap < -skin);
  let shiftOut = dot(before.shift, normal);
  let inward = positivePart(-dot(before.displacement, normal));
  if ((shiftOut >= overlap) & (inward == 0.0)) { return before; }

  // A bounce follows the parabola through the moment of impact. A slow one comes to rest.
  let pushOut = dot(push, normal);
  let rebound = collider.restitution * (inward / dt - pushOut * (fraction - 0.5) * dt);
  let left = (1.0 - fraction) * dt;
  let bounces = (inward > 0.0) & (rebound > 2.0 * length(push) * dt);
  let rise = select(0.0, (rebound + 0.5 * pushOut * left) * left, bounces);
  let impulse = inward + select(0.0, (rebound + pushOut * (left - 0.5 * dt)) * dt, bounces);

  let slide = before.displacement - dot(before.displacement, normal) * normal;
  let slideLength = length(slide);
  let sticks = slideLength <= max(collider.staticFriction, collider.kineticFriction) * impulse;
  let braking = slide * select(collider.kineticFriction * impulse / (slideLength + 1e-30), 1.0, sticks);

  after.shift += (fraction * shiftOut + overlap + rise - shiftOut) * normal - (1.0 - fraction) * braking;
  after.displacement += impulse * normal - braking;

  // Like a slow bounce, a slow rocking between two surfaces comes to rest.
  let crease = cross(before.normal, normal);
  if (dot(crease, crease) > 1e-6) {
    let rocking = after.displacement - crease * (dot(after.displacement, crease) / dot(crease, crease));
    if (length(rocking) <= 2.0 * length(push) * dt * dt) {
      after.displacement -= rocking;
      after.shift -= (1.0 - fraction) * rocking;
    }
  }
  after.normal = normal;
  after.touched = true;
  if (startGap > skin) { after.impact = min(before.impact, fraction); }
  return after;
}

fn contactOf(slot: u32, position: vec3f, displacement: vec3f, radius: f32, push: vec3f, dt: f32) -> Contact {
  var contact = Contact(displacement, displacement, false, vec3f(), NO_IMPACT);
  var touched = false;
  var satisfied = 0u;
  for (var visit = 0u; (visit < CONTACT_PASSES * COLLIDER_COUNT) & (satisfied < COLLIDER_COUNT); visit++) {
    contact.touched = false;
    let index = visit % COLLIDER_COUNT;
    contact = collide(colliderOf(slot, colliders.all[index], index), contact, position, radius, push, dt);
    satisfied = select(satisfied + 1u, 1u, contact.touched);
    touched |= contact.touched;
  }
  contact.touched = touched;
  return contact;
}
