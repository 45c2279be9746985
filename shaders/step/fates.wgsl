// A close look at a step that changed zone. The zones are taken on trust: the step's start is recovered
// here by subtraction, and rounding could put it on the wrong side of a boundary.
import package::common::arithmetic::positivePart;
import package::common::bindings::World;
import package::common::angles::radial;
import package::common::field::{Field, Pace, WEST, BELOW, TOUCHING, ESCAPING};
import package::common::properties::{Matter, fieldOn};
import package::common::particle::{FLYING, LANDED, ESCAPED};
import package::forces::strip::{Strip, locate};

struct Step {
  end: vec3f,
  // From the start to the end.
  displacement: vec3f,
  zoneBefore: u32,
  zone: u32,
}

struct Outcome {
  fate: u32,
  fraction: f32, // of the step
  position: vec3f,
  velocity: vec3f,
}

// +1 for crossing the seam counter-clockwise, −1 for clockwise, else 0.
fn seamCrossing(before: vec3f, after: vec3f, wasWest: bool) -> i32 {
  let crossed = (wasWest != (after.x < 0.0)) & (radial(before).y + radial(after).y < 0.0);
  return select(0, select(-1, 1, wasWest), crossed);
}

// When, as a fraction of the step, a quantity that ends up positive became so.
fn onset(before: f32, after: f32) -> f32 {
  let short = positivePart(-before);
  return short / (short + positivePart(after) + 1e-30);
}

// The fraction of the step at which the particle met the strip, or −1.
fn landing(strip: Strip, step: Step, overSeam: bool) -> f32 {
  let start = step.end - step.displacement;
  let before = locate(strip, start);
  let crossed = (((step.zone ^ step.zoneBefore) & BELOW) != 0u) != overSeam;
  let heightBefore = abs(before.height);
  let heightAfter = abs(locate(strip, step.end).height) * select(1.0, -1.0, crossed);

  // How much of the step must lie before a point inside the torus: all of it, or the part up to h = 0.
  let touching = (step.zone & TOUCHING) != 0u;
  let part = select(onset(-heightBefore, -heightAfter), 1.0, touching);
  let withinWall = strip.halfWidth - length(locate(strip, start + part * step.displacement).offset);

  let throughGround = onset(strip.contactHeight - heightBefore, strip.contactHeight - heightAfter);
  let throughWall = part * onset(strip.halfWidth - length(before.offset), withinWall);
  let landed = ((step.zoneBefore & TOUCHING) == 0u) & (touching | (crossed & (withinWall >= 0.0)));
  return select(-1.0, max(throughGround, throughWall), landed);
}

// Each of these is positive for a particle that has escaped.
fn escapeConditions(world: World, position: vec3f, velocity: vec3f, field: Field) -> vec3f {
  let free = velocity + field.frameVelocity;
  let beyond = length(position) - sqrt(world.escapeRadiusSquared);
  return vec3f(beyond, dot(position, velocity), 0.5 * dot(free, free) + (field.potential + field.outerPotential));
}

// The state at a fraction of a step that moves by `displacement` from `start`. d/dt is the velocity at
// mid-step; the earlier end gives the acceleration, so the ground plays no part.
fn outcomeWithin(world: World, field: Field, start: vec3f, displacement: vec3f, fate: u32, fraction: f32) -> Outcome {
  let midStep = displacement * (1.0 / world.dt);
  let velocity = midStep + ((fraction - 0.5) * world.dt) * (field.push - field.dragRate * midStep);
  return Outcome(fate, fraction, start + fraction * displacement, velocity);
}

fn fieldAtStart(world: World, matter: Matter, start: vec3f, displacement: vec3f) -> Field {
  return fieldOn(world, matter, start, Pace(displacement * (1.0 / world.dt), 0.0));
}

// The landing of a step that, but for the colliders, would have moved by `displacement` from `start`.
fn colliderLanding(world: World, matter: Matter, start: vec3f, displacement: vec3f, fraction: f32) -> Outcome {
  return outcomeWithin(world, fieldAtStart(world, matter, start, displacement), start, displacement, LANDED, fraction);
}

// `velocity` and `endField` are those at the step's end, and `world` is at its start.
fn outcomeOf(world: World, matter: Matter, step: Step, velocity: vec3f, endField: Field) -> Outcome {
  let start = step.end - step.displacement;
  let field = fieldAtStart(world, matter, start, step.displacement);
  let velocityBefore = outcomeWithin(world, field, start, step.displacement, FLYING, 0.0).velocity;
  let before = escapeConditions(world, start, velocityBefore, field);
  let after = escapeConditions(world, step.end, velocity, endField);
  var fraction = max(onset(before.x, after.x), max(onset(before.y, after.y), onset(before.z, after.z)));
  var fate = select(FLYING, ESCAPED, (step.zone & ESCAPING) != 0u);

  @if(mobius) {
    let overSeam = seamCrossing(start, step.end, (step.zoneBefore & WEST) != 0u) != 0;
    let landed = landing(world.forces.mobius.strip, step, overSeam);
    fate = select(fate, LANDED, landed >= 0.0);
    fraction = select(fraction, landed, landed >= 0.0);
  }
  var outcome = outcomeWithin(world, field, start, step.displacement, fate, select(fraction, 1.0, fate == FLYING));
  // The seam is counted from this position, which must then be the step's true end.
  outcome.position = select(outcome.position, step.end, fate == FLYING);
  return outcome;
}
