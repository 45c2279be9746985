// Keeps a particle outside the colliders, with Coulomb friction and restitution.
import constants::{COLLIDER_COUNT, CONTACT_PASSES, CONTACT_SKIN};
import package::common::arithmetic::positivePart;
import package::contact::collider::Collider;
import package::generated::shapes::signedDistance;
import package::generated::slot::colliderOf;

// The search for an impact is Newton's method on a convex distance. A step that is short beside the collider needs
// two or three rounds.
const SEARCH_ROUNDS = 12u;
// The impact fraction of a step that reached no collider. Every true fraction is smaller.
const NO_IMPACT = 2.0;

struct Colliders {
  all: array<Collider, COLLIDER_COUNT>,
}

@group(0) @binding(7) var<uniform> colliders: Colliders;

// A step after contact. `shift` and `displacement` differ, so that a bounce keeps its speed and leaving an overlap adds none.
struct Contact {
  // The move that the particle makes in this step, in m.
  shift: vec3f,
  // The displacement that carries its velocity into the next step, in m.
  displacement: vec3f,
  touched: bool,
  // The normal of the surface that was touched last in this step, or 0.
  normal: vec3f,
  // The fraction of the step at which the particle first reached a surface from outside, or NO_IMPACT.
  impact: f32,
}

// Returns the outward normal, and in w the gap between the surface and a particle of this radius.
fn surfaceNear(collider: Collider, position: vec3f, radius: f32) -> vec4f {
  let surface = signedDistance(collider, position);
  return vec4f(surface.xyz, surface.w - radius);
}

// Corrects a step for one collider. Impulses are per unit mass and times dt, so they are displacements in m.
fn collide(collider: Collider, before: Contact, position: vec3f, radius: f32, acceleration: vec3f, dt: f32) -> Contact {
  var after = before;
  // A gap within the skin is rounding error, and counts as contact.
  let skin = CONTACT_SKIN * (length(position) + length(collider.origin) + collider.radius + radius);
  var surface = surfaceNear(collider, position, radius);
  let startGap = surface.w;

  // Conservative advancement: move to where the path meets the tangent plane, which is never past a convex solid,
  // until the gap has closed.
  var fraction = 0.0;
  for (var round = 0u; (round < SEARCH_ROUNDS) & (surface.w > skin); round++) {
    let closing = -dot(before.shift, surface.xyz);
    if (surface.w > (1.0 - fraction) * closing) { return before; }
    fraction += surface.w / closing;
    surface = surfaceNear(collider, position + fraction * before.shift, radius);
  }
  let normal = surface.xyz;
  let overlap = select(0.0, -startGap, startGap < -skin);
  let normalShift = dot(before.shift, normal);
  let inward = positivePart(-dot(before.displacement, normal));
  if ((normalShift >= overlap) & (inward == 0.0)) { return before; }

  // A bounce follows the parabola through the instant of impact, and d/dt is the velocity at mid-step. A bounce that
  // would last only a few steps comes to rest. `rise` is the height regained by the end of the step.
  let normalAcceleration = dot(acceleration, normal);
  let rebound = collider.restitution * (inward / dt - normalAcceleration * (fraction - 0.5) * dt);
  let timeLeft = (1.0 - fraction) * dt;
  let bounces = (inward > 0.0) & (rebound > 2.0 * length(acceleration) * dt);
  let rise = select(0.0, (rebound + 0.5 * normalAcceleration * timeLeft) * timeLeft, bounces);
  let impulse = inward + select(0.0, (rebound + normalAcceleration * (timeLeft - 0.5 * dt)) * dt, bounces);

  // Coulomb friction takes from the tangential displacement, in proportion to the normal impulse.
  let slide = before.displacement - dot(before.displacement, normal) * normal;
  let slideLength = length(slide);
  let sticks = slideLength <= max(collider.staticFriction, collider.kineticFriction) * impulse;
  let braking = slide * select(collider.kineticFriction * impulse / (slideLength + 1e-30), 1.0, sticks);

  after.shift += (fraction * normalShift + overlap + rise - normalShift) * normal - (1.0 - fraction) * braking;
  after.displacement += impulse * normal - braking;

  // Like a slow bounce, a slow rocking between two surfaces comes to rest, and only the motion along their crease stays.
  let crease = cross(before.normal, normal);
  if (dot(crease, crease) > 1e-6) {
    let rocking = after.displacement - crease * (dot(after.displacement, crease) / dot(crease, crease));
    if (length(rocking) <= 2.0 * length(acceleration) * dt * dt) {
      after.displacement -= rocking;
      after.shift -= (1.0 - fraction) * rocking;
    }
  }
  after.normal = normal;
  after.touched = true;
  if (startGap > skin) { after.impact = min(before.impact, fraction); }
  return after;
}

// Visits the colliders in rotation, until a whole round leaves the step as it is.
fn resolveContact(slot: u32, position: vec3f, displacement: vec3f, radius: f32, acceleration: vec3f, dt: f32) -> Contact {
  var contact = Contact(displacement, displacement, false, vec3f(), NO_IMPACT);
  var touched = false;
  var satisfied = 0u;
  for (var visit = 0u; (visit < CONTACT_PASSES * COLLIDER_COUNT) & (satisfied < COLLIDER_COUNT); visit++) {
    contact.touched = false;
    let index = visit % COLLIDER_COUNT;
    contact = collide(colliderOf(slot, colliders.all[index], index), contact, position, radius, acceleration, dt);
    satisfied = select(satisfied + 1u, 1u, contact.touched);
    touched |= contact.touched;
  }
  contact.touched = touched;
  return contact;
}
