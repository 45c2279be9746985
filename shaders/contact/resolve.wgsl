// Follows one step's path among the colliders, from impact to impact. Times are in steps, so a velocity is in m per step
// and an acceleration in m per step². Between impacts the path is a parabola.
import constants::{CONTACT_SKIN, GRAZING_ANGLE, MAX_IMPACTS, MAX_CORNER_BOUNCES, BAND_SHAPE};
import package::contact::impact::{Impact, NO_IMPACT, noImpact};
import package::contact::impulse::respond;
import package::contact::separation::separate;
import package::contact::shells::tree::{meshLoops, isSpent};
import package::contact::surfaces::{Ball, surfaces, motions, candidateCount, candidateAt, colliderAt, later, startSearches, gatherSurfaces, skinOf};
import package::contact::time_of_impact::timeToImpact;

// The step as it would be without colliders.
struct FreePath {
  start: vec3f,
  shift: vec3f,
  acceleration: vec3f,
  // The acceleration without drag, which decides whether a bounce comes to rest.
  force: vec3f,
  // The displacement of the step before.
  lastDisplacement: vec3f,
  // The velocity at the start, or 0 for a linked particle, whose links may turn it within the step.
  startVelocity: vec3f,
  // The steps before this one.
  stepsTaken: u32,
}

// One step's motion, corrected for contact.
struct Contact {
  // The move that the particle makes in this step.
  shift: vec3f,
  // The displacement that carries its velocity into the next step. After an impact it differs from the shift.
  displacement: vec3f,
  // The unit vector along which the surfaces pushed last, or 0 if none did.
  normal: vec3f,
  // A surface still carries the particle at the step's end.
  supported: bool,
  // The step held more than MAX_IMPACTS or crushed the particle, and its remainder was dropped.
  unfinished: bool,
  impact: Impact,
  // The move of the surface that pushed last, in the whole step.
  surfaceShift: vec3f,
}

// normalize, for a vector whose square may underflow.
fn directionOf(vector: vec3f) -> vec3f {
  let scaled = vector * (1.0 / (dot(abs(vector), vec3f(1.0)) + 1e-37));
  return scaled * inverseSqrt(dot(scaled, scaled) + 1e-30);
}

// Whether the particle has come to this surface from outside. One that starts on it and slides along it has not.
// The surface has the velocity `carried` now, and the acceleration `gain`.
fn arrives(path: FreePath, ball: Ball, shift: vec3f, normal: vec3f, carried: vec3f, gain: vec3f) -> bool {
  var skin = CONTACT_SKIN * ball.travel;
  var approach = shift;
  var lastApproach = path.lastDisplacement;
  var startVelocity = path.startVelocity;
  @if(movingColliders) {
    let atStart = carried - ball.elapsed * gain;
    skin += CONTACT_SKIN * length(carried);
    approach -= (0.5 * ball.elapsed) * (atStart + carried);
    lastApproach -= atStart - 0.5 * gain;
    startVelocity -= select(atStart, vec3f(), all(startVelocity == vec3f()));
  }
  return (-dot(approach, normal) > skinOf(ball, 2.0 * abs(path.start + shift), normal))
    | (-dot(lastApproach, normal) > skin)
    | (abs(dot(startVelocity, normal)) > GRAZING_ANGLE * length(startVelocity) + skin);
}

// The move that takes a ball out of the bands, whose hollows a slide cuts into. The surfaces must have been measured.
fn liftOffBands(ball: Ball) -> vec3f {
  var lift = vec3f();
  for (var entry = 0u; entry < candidateCount; entry++) {
    let surface = surfaces[candidateAt(entry)];
    lift = select(lift, -surface.w * surface.xyz, (surface.w < 0.0) & (colliderAt(ball, candidateAt(entry)).shape == BAND_SHAPE));
  }
  return lift;
}

fn ballOn(slot: u32, radius: f32, path: FreePath) -> Ball {
  return Ball(slot, radius, length(path.shift) + length(path.acceleration), path.stepsTaken, 0.0);
}

// The candidates must have been listed for this path.
fn resolveContact(slot: u32, radius: f32, path: FreePath) -> Contact {
  let ballAtStart = ballOn(slot, radius, path);
  var contact = Contact(vec3f(), path.shift, vec3f(), false, true, noImpact(), vec3f());
  // Verlet's displacement is the velocity at mid-step.
  var velocity = path.shift - 0.5 * path.acceleration;
  var elapsed = 0.0;
  var cornerBounces = 0u;
  var overlaps = false;
  var sag = vec3f();
  // A slide runs along a tangent, and still touches a curved surface that is within this gap, in m.
  var reach = 0.0;
  @if(meshColliders) startSearches(meshLoops);
  @if(bandColliders) var mayLift = false;

  for (var impacts = 0u; contact.unfinished & (impacts < MAX_IMPACTS); impacts++) {
    let ball = later(ballAtStart, elapsed);
    let position = path.start + contact.shift;
    overlaps |= gatherSurfaces(ball, position, reach, reach) < 0.0;
    @if(meshColliders) if (isSpent()) { break; }
    @if(bandColliders) {
      let lift = select(vec3f(), liftOffBands(ball), mayLift);
      contact.shift += lift;
      mayLift = all(lift == vec3f());
      if (!mayLift) { continue; }
    }

    let impact = respond(ball, velocity, path.force, cornerBounces < MAX_CORNER_BOUNCES, 0.0);
    // Half a step of the forces, less what the surfaces take of it, gives the acceleration until the next impact.
    let midStep = respond(ball, impact.velocity + 0.5 * path.acceleration, path.force, false, 0.5);
    let acceleration = select(path.acceleration, 2.0 * (midStep.velocity - impact.velocity), midStep.loaded);
    // The velocity and the acceleration of the surface with the greatest load.
    @if(movingColliders) let carried = motions[select(impact.carrier, midStep.carrier, midStep.loaded)].velocity;
    @else const carried = vec3f();
    @if(movingColliders) let gain = motions[select(impact.carrier, midStep.carrier, midStep.loaded)].acceleration;
    @else const gain = vec3f();
    @if(movingColliders) if (impact.crushed | midStep.crushed) { break; }

    if (impact.loaded | midStep.loaded) {
      let normal = directionOf(select(impact.support, midStep.support, midStep.loaded));
      if (arrives(path, ball, contact.shift, normal, carried, gain) & (contact.impact.fraction == NO_IMPACT)) {
        // A hop that is shorter than a step is not followed, but it lands when its parabola would.
        let hop = select(clamp(-2.0 * dot(velocity - carried, normal) / dot(path.acceleration - gain, normal), 0.0, 1.0 - elapsed), 0.0, impact.loaded);
        let shift = contact.shift + (velocity + (0.5 * hop) * path.acceleration) * hop;
        contact.impact = Impact(elapsed + hop, shift, velocity + hop * path.acceleration);
      }
      contact.normal = normal;
      @if(movingColliders) contact.surfaceShift = carried + (0.5 - elapsed) * gain;
    }

    let timeLeft = 1.0 - elapsed;
    let time = timeToImpact(ball, position, impact.velocity, acceleration, timeLeft);
    contact.shift += (impact.velocity + (0.5 * time) * acceleration) * time;
    velocity = impact.velocity + time * acceleration;
    contact.unfinished = time < timeLeft;
    contact.supported = midStep.loaded;
    // The displacement is the velocity at mid-step on the path that the particle now follows. Friction holds one that has stuck.
    @if(movingColliders) contact.displacement = midStep.velocity - elapsed * select(acceleration, gain, midStep.loaded & midStep.sticks);
    @else contact.displacement = select(midStep.velocity - elapsed * acceleration, vec3f(), midStep.loaded & all(midStep.velocity == vec3f()));
    reach = select(0.0, length(path.force - gain) * time, midStep.loaded);
    sag = contact.normal * (-0.5 * reach * time);
    cornerBounces = select(0u, cornerBounces + 1u, time == 0.0);
    elapsed += time;
  }

  let touched = any(contact.normal != vec3f());
  if (!touched & !contact.unfinished) {
    // A path that has met nothing keeps Verlet's own rounding.
    contact.shift = path.shift;
    contact.displacement = path.shift;
  }
  if (contact.unfinished) { contact.displacement = velocity - select(0.5, 0.0, contact.supported) * path.acceleration; }
  // A collider moves on where the particle's own step has been cut short.
  @if(movingColliders) overlaps |= contact.unfinished;
  @if(meshColliders) {
    // The way out has a budget of its own. If that does not last either, the particle stays where its path has ended.
    startSearches(0u);
    var separated = contact.shift;
    if (touched | overlaps) { separated = separate(later(ballAtStart, 1.0), path.start, contact.shift, sag); }
    contact.shift = select(separated, contact.shift, isSpent());
    contact.unfinished |= isSpent();
  }
  @else if (touched | overlaps) { contact.shift = separate(later(ballAtStart, 1.0), path.start, contact.shift, sag); }
  return contact;
}
