// Keeps a particle outside the colliders, with Coulomb friction and restitution.
import constants::{COLLIDER_COUNT, CONTACT_PASSES, CONTACT_SKIN};
import package::common::arithmetic::positivePart;
import package::contact::collider::Collider;
import package::generated::shapes::signedDistance;
import package::generated::slot::colliderOf;

// The most iterations of the search for an impact. A step that is short compared with the collider's radius needs two
// or three. A path that has used them all is taken to touch.
const SEARCH_ITERATIONS = 12u;
// The impact fraction of a step that reached no collider from outside. It is above 1, so `min` picks any real impact.
const NO_IMPACT = 2.0;
// A bounce comes to rest if it is slower than the speed that the forces give in this many steps.
const REST_STEPS = 2.0;

struct Colliders {
  all: array<Collider, COLLIDER_COUNT>,
}

@group(0) @binding(7) var<uniform> colliders: Colliders;

// One step's motion, corrected for contact. The position and the velocity are corrected separately, so that a push out
// of an overlap adds no speed, and a bounce in mid-step leaves at its full rebound speed.
struct Contact {
  // The move that the particle makes in this step, in m.
  shift: vec3f,
  // The displacement that carries its velocity into the next step, in m.
  displacement: vec3f,
  // A collider has corrected the step.
  touched: bool,
  // The normal of the surface that was touched last in this step, or 0.
  normal: vec3f,
  // The fraction of the step at which the particle first reached a surface from outside, or NO_IMPACT.
  impactFraction: f32,
}

// Returns the outward normal, and in w the gap between the surface and a particle of this radius.
fn surfaceNear(collider: Collider, position: vec3f, radius: f32) -> vec4f {
  let surface = signedDistance(collider, position);
  return vec4f(surface.xyz, surface.w - radius);
}

// Corrects a step for one collider. The velocity is displacement / dt, so an impulse per unit mass, times dt, is a
// change of displacement in m.
fn collide(collider: Collider, before: Contact, position: vec3f, radius: f32, acceleration: vec3f, dt: f32) -> Contact {
  var after = before;
  // A gap within the skin is rounding error, and counts as contact. CONTACT_SKIN is relative to the coordinates' size.
  let skin = CONTACT_SKIN * (length(position) + length(collider.origin) + collider.radius + radius);
  var surface = surfaceNear(collider, position, radius);
  let startGap = surface.w;

  // Find the fraction of the step at which the gap closes, by conservative advancement: move to where the path meets
  // the nearest tangent plane, which is never past a convex solid, and repeat.
  var fraction = 0.0;
  for (var iteration = 0u; (iteration < SEARCH_ITERATIONS) & (surface.w > skin); iteration++) {
    let closing = -dot(before.shift, surface.xyz);
    // If the rest of the step cannot reach the tangent plane, it misses. Past this test, `closing` is positive.
    if (surface.w > (1.0 - fraction) * closing) { return before; }
    fraction += surface.w / closing;
    surface = surfaceNear(collider, position + fraction * before.shift, radius);
  }
  let normal = surface.xyz;
  let overlap = select(0.0, -startGap, startGap < -skin);
  let normalShift = dot(before.shift, normal);
  let inwardDisplacement = positivePart(-dot(before.displacement, normal));
  // A particle that is already moving out far enough needs no correction.
  if ((normalShift >= overlap) & (inwardDisplacement == 0.0)) { return before; }

  // displacement / dt is the velocity at mid-step. The acceleration carries it from there to the impact, where
  // restitution reverses it, and then back to mid-step. `rise` is the height regained by the end of the step.
  let normalAcceleration = dot(acceleration, normal);
  let reboundSpeed = collider.restitution * (inwardDisplacement / dt - normalAcceleration * (fraction - 0.5) * dt);
  let timeLeft = (1.0 - fraction) * dt;
  let restSpeed = REST_STEPS * length(acceleration) * dt;
  let bounces = (inwardDisplacement > 0.0) & (reboundSpeed > restSpeed);
  let rise = select(0.0, (reboundSpeed + 0.5 * normalAcceleration * timeLeft) * timeLeft, bounces);
  let impulse = inwardDisplacement + select(0.0, (reboundSpeed + normalAcceleration * (timeLeft - 0.5 * dt)) * dt, bounces);

  // Coulomb friction takes from the tangential displacement, in proportion to the normal impulse.
  let slide = before.displacement - dot(before.displacement, normal) * normal;
  let slideLength = length(slide);
  let sticks = slideLength <= max(collider.staticFriction, collider.kineticFriction) * impulse;
  let braking = slide * select(collider.kineticFriction * impulse / (slideLength + 1e-30), 1.0, sticks);

  // The move along the normal is replaced by three parts: the travel to the impact, the push out of an overlap, and the
  // rise after the bounce. Friction brakes only the part of the step after the impact.
  after.shift += (fraction * normalShift + overlap + rise - normalShift) * normal - (1.0 - fraction) * braking;
  after.displacement += impulse * normal - braking;

  // In a groove between this surface and one touched earlier in the step, slow motion across the groove comes to rest.
  // There is no groove if the two normals are parallel, or if the earlier one is 0.
  let groove = cross(before.normal, normal);
  if (dot(groove, groove) > 1e-6) {
    let across = after.displacement - groove * (dot(after.displacement, groove) / dot(groove, groove));
    if (length(across) <= restSpeed * dt) {
      after.displacement -= across;
      after.shift -= (1.0 - fraction) * across;
    }
  }
  after.normal = normal;
  after.touched = true;
  if (startGap > skin) { after.impactFraction = min(before.impactFraction, fraction); }
  return after;
}

// Visits the colliders cyclically, each with the path that the others have left, until none has more to correct. After
// CONTACT_PASSES cycles the step is taken as it stands.
fn resolveContact(slot: u32, position: vec3f, displacement: vec3f, radius: f32, acceleration: vec3f, dt: f32) -> Contact {
  var contact = Contact(displacement, displacement, false, vec3f(), NO_IMPACT);
  var touchedAny = false;
  // The number of consecutive colliders that are satisfied. One that has just corrected the step counts as the first.
  var satisfied = 0u;
  for (var visit = 0u; (visit < CONTACT_PASSES * COLLIDER_COUNT) & (satisfied < COLLIDER_COUNT); visit++) {
    contact.touched = false;
    let index = visit % COLLIDER_COUNT;
    contact = collide(colliderOf(slot, colliders.all[index], index), contact, position, radius, acceleration, dt);
    satisfied = select(satisfied + 1u, 1u, contact.touched);
    touchedAny |= contact.touched;
  }
  contact.touched = touchedAny;
  return contact;
}
