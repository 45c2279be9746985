// The step, for free and linked particles alike. Its phases are, in order:
//
//   beginStep     forcesFromDisplacement  sum the forces at the particle's position
//                 zoneOf                  find its zone; if that changed, events.wgsl examines the previous step
//                 predictDisplacement     Verlet: work out the move that the forces alone would give
//   (free)        predictFree             in a fluid, replace that move by the exponential step
//   (links)       constraints/ corrects the displacements of linked particles
//   finishStep    resolveContact          correct the move for colliders
//                 accumulate              update the optional columns, such as a ball's orientation
//                 (integrate)             add the move to the position
//
// free.wgsl, linked.wgsl and adaptive/flight.wgsl decide where the particle is kept in between, and what becomes of it after a fate.
import constants::FINITE_RANGE;
import package::accumulators::step::StepSample;
import package::common::bindings::{World, atStep};
import package::common::compensated::compensatedSum;
import package::common::force_sample::{ForceSample, energyOf};
import package::common::particle::{Material, Record, IN_CONTACT, LINKED, STEP_TOO_LONG, hasFlag};
import package::common::verlet::{deltaDisplacement, meanAcceleration, velocityFrom};
import package::common::zones::{NEGATIVE_X, ESCAPING, OUT_OF_RANGE, HIT_COLLIDER};
import package::contact::impact::NO_IMPACT;
import package::contact::resolve::{FreePath, ballOn, resolveContact};
import package::contact::surfaces::listCandidates;
import package::step::escape::isUnbound;
import package::step::observe::ObservedState;
import package::step::properties::forcesFromDisplacement;
import package::step::records::accumulate;
import package::step::types::{StepContext, LocalParticle, StepResult, withoutContact};

struct Prediction {
  // The forces and the zone are those at the particle's present position.
  forces: ForceSample,
  zone: u32,
  // The next step's move, before links and colliders correct it.
  displacement: vec3f,
  // The same move less the last one, without the rounding of either.
  change: vec3f,
}

// `stepsTaken` counts the steps before this one, and `previous` is the result of the one before.
fn beginStep(context: StepContext, stepsTaken: u32, particle: LocalParticle, previous: StepResult) -> Prediction {
  let world = atStep(context.world, stepsTaken);
  let forces = forcesFromDisplacement(world, context.properties, particle.position, particle.displacement);
  let delta = deltaDisplacement(forces, particle.displacement, world.dt);
  // The mean of the displacements before and after needs no division, and is the velocity wherever drag is not stiff.
  @if(fluidDrag) let velocityStep = velocityFrom(forces, particle.displacement, world.dt) * world.dt;
  @else let velocityStep = particle.displacement + 0.5 * delta;
  var zone = zoneOf(world, forces, particle.position, velocityStep);
  @if(section) zone |= package::formulas::section::sectionZone(stateOf(world, forces, particle.position, velocityStep));
  @if(colliders && fates) zone |= select(0u, HIT_COLLIDER, previous.impact.fraction < NO_IMPACT);
  return predictionFrom(context, forces, zone, particle.displacement, delta);
}

// `delta` is the deltaDisplacement of `displacement`.
fn predictionFrom(context: StepContext, forces: ForceSample, zone: u32, displacement: vec3f, delta: vec3f) -> Prediction {
  let material = context.properties.material;
  let dt = context.world.dt;
  let next = predictDisplacement(material, forces, displacement, delta, dt);
  return Prediction(forces, zone, next, predictChange(material, forces, displacement, delta, dt));
}

// `velocityStep` is the velocity × dt.
fn zoneOf(world: World, forces: ForceSample, position: vec3f, velocityStep: vec3f) -> u32 {
  let distanceSquared = dot(position, position);
  // Comparing the bits as integers also catches NaN and infinity, which float comparisons may assume away.
  let outOfRange = bitcast<u32>(distanceSquared) >= bitcast<u32>(f32(FINITE_RANGE * FINITE_RANGE));
  var zone = select(0u, NEGATIVE_X, position.x < 0.0) | select(0u, OUT_OF_RANGE, outOfRange);
  @if(fates) {
    let leaving = (distanceSquared > world.escapeRadiusSquared) & (dot(position, velocityStep) > 0.0);
    zone |= forces.zone | select(0u, ESCAPING, leaving & isUnbound(world, velocityStep, forces));
  }
  @if(events) zone |= package::formulas::events::eventZone(world, stateOf(world, forces, position, velocityStep));
  return zone;
}

fn stateOf(world: World, forces: ForceSample, position: vec3f, velocityStep: vec3f) -> ObservedState {
  let velocity = velocityStep * (1.0 / world.dt);
  return ObservedState(position, velocity, energyOf(forces, velocity), world.forces.time);
}

// `delta` is the deltaDisplacement of `displacement`. Per-step damping changes the drag, so it needs its own.
fn predictDisplacement(material: Material, forces: ForceSample, displacement: vec3f, delta: vec3f, dt: f32) -> vec3f {
  @if(restrained) {
    let damped = displacement * material.dampingFactor;
    return (damped + deltaDisplacement(forces, damped, dt)) * material.holdBackFactor;
  }
  @else return displacement + delta;
}

// What predictDisplacement adds to the displacement, without the rounding of that sum.
fn predictChange(material: Material, forces: ForceSample, displacement: vec3f, delta: vec3f, dt: f32) -> vec3f {
  @if(restrained) {
    let dampedDelta = deltaDisplacement(forces, displacement * material.dampingFactor, dt);
    return dampedDelta * material.holdBackFactor - material.lostFraction * displacement;
  }
  @else return delta;
}

// What finishStep needs to know of the step's start.
struct StepStart {
  stepsTaken: u32,
  forces: ForceSample,
  // The move that the step would make without colliders. Except in a fluid, it equals the predicted displacement.
  shift: vec3f,
  lastDisplacement: vec3f,
  // Whether the particle moves at all in this step.
  moves: bool,
  // Whether colliders may stop it. Only set this from mayCollide, which prepares their list.
  collides: bool,
}

struct FinishedStep {
  particle: LocalParticle,
  record: Record,
  result: StepResult,
}

fn freePathOf(start: StepStart, before: LocalParticle, dt: f32) -> FreePath {
  let acceleration = meanAcceleration(start.forces, start.shift, dt) * (dt * dt);
  let startVelocity = select(velocityFrom(start.forces, start.lastDisplacement, dt) * dt, vec3f(), hasFlag(before.status, LINKED));
  var path = FreePath(before.position, start.shift, acceleration, start.forces.acceleration * (dt * dt), start.lastDisplacement, startVelocity, start.stepsTaken);
  // The direct solver's links act as forces.
  @if(direct)
  if (hasFlag(before.status, LINKED)) {
    path.acceleration = start.shift - start.lastDisplacement;
    path.force = path.acceleration;
  }
  return path;
}

// Lists the colliders that this step can reach. If it returns false, there is no contact to resolve or to end.
fn mayCollide(context: StepContext, start: StepStart, before: LocalParticle) -> bool {
  let path = freePathOf(start, before, context.world.dt);
  let ball = ballOn(context.slot, context.properties.material.radius, path);
  return listCandidates(ball, before.position, ball.travel + length(path.force)) | hasFlag(before.status, IN_CONTACT);
}

// The end of a step. `before` holds the predicted displacement, already corrected by the links of a linked particle.
fn finishStep(context: StepContext, start: StepStart, before: LocalParticle, record: Record) -> FinishedStep {
  let material = context.properties.material;
  var particle = before;
  var result = withoutContact(select(vec3f(), start.shift, start.moves));
  var normal = start.forces.surfaceNormal;
  var touched = false;
  var surfaceShift = vec3f();

  @if(colliders)
  if (start.collides) {
    let contact = resolveContact(context.slot, material.radius, freePathOf(start, before, context.world.dt));
    touched = any(contact.normal != vec3f());
    result = StepResult(contact.shift, contact.impact);
    // Arriving on a collider from one that the particle already rests on is no landing.
    result.impact.fraction = select(contact.impact.fraction, NO_IMPACT, hasFlag(before.status, IN_CONTACT));
    var ratio = 1.0;
    // The step through a fluid leaves a displacement that is shorter than the move, and contact keeps that ratio.
    @if(fluidDrag)
    if (!hasFlag(before.status, IN_CONTACT | LINKED)) {
      ratio = saturate(dot(before.displacement, start.shift) / (dot(start.shift, start.shift) + 1e-37));
    }
    // That says nothing of a velocity that a collider hands on.
    @if(movingColliders) surfaceShift = contact.surfaceShift;
    @if(movingColliders) ratio = select(ratio, 1.0, any(surfaceShift != vec3f()));
    particle.displacement = select(before.displacement, contact.displacement * ratio, touched);
    particle.status = (before.status & ~IN_CONTACT) | select(0u, IN_CONTACT, contact.supported) | select(0u, STEP_TOO_LONG, contact.unfinished);
    normal = select(normal, contact.normal, touched);
  }

  let velocity = velocityFrom(start.forces, start.lastDisplacement, context.world.dt);
  // A ball rolls by its move along the surface.
  let sample = StepSample(context, before.position, velocity, result.shift - surfaceShift, normal, touched, start.forces, start.stepsTaken);
  var accumulated = accumulate(record, sample);
  @if(compensated) {
    let sum = compensatedSum(particle.position, record.positionLow, result.shift, context.world.opaqueZero);
    // Adding no shift could still move digits between the two parts, and the result would depend on the batches.
    particle.position = select(particle.position, sum.high, start.moves);
    accumulated.positionLow = select(record.positionLow, sum.low, start.moves);
  }
  @else particle.position += result.shift;
  return FinishedStep(particle, accumulated, result);
}
