// One contact. Lengths are fractions of the sum of the two radii, times are in steps, and vectors are those of the
// pair's first particle against its second. So both particles' threads do the same arithmetic, and momentum is kept.
import constants::{SLOP, LOADED_SLOP, HELD_GAP, LOST_GAP, RELAXATION, SEPARATION_RELAXATION};
import constants::{MAX_REWIND, MAX_WAITING_CONTACTS, MAX_APPROACH, MAX_YIELD};
import package::collisions::bindings::PairMaterial;
import package::collisions::summary::{UNLISTED, CROWDED, IMMOVABLE, SUPPORTED, NOMINEE_BITS, contactsOf, nomineeBits, restingApproach};
import package::common::particle::hasFlag;

// Each member with two components has one for each particle.
struct Pair {
  indices: vec2u,
  summaries: vec2u,
  // The parts of an impulse that each would take by its mass. They sum to 1.
  shares: vec2f,
  offset: vec3f,
  relativeMove: vec3f,
  // The scene's least radius, and the pair's smaller one.
  leastRadius: f32,
  smallerRadius: f32,
  // What the contact added to the last step's move, if it was loaded.
  load: vec3f,
  isLoaded: bool,
}

// A particle takes its share of each vector.
struct Response {
  kick: vec3f,
  shift: vec3f,
  load: vec3f,
  tooLong: bool,
}

// Coulomb's law: the tangential impulse that is `wanted` holds, or slips under this normal impulse.
fn limitedByFriction(material: PairMaterial, wanted: vec3f, normalImpulse: f32) -> vec3f {
  let size = length(wanted);
  let holds = size <= material.staticFriction * normalImpulse;
  return wanted * select(material.kineticFriction * normalImpulse / (size + 1e-30), 1.0, holds);
}

// Particles at one point part along a direction that depends on their indices alone.
fn partingDirection(indices: vec2u) -> vec3f {
  let mixed = (indices.x * 0x9e3779b1u) ^ (indices.y * 0x85ebca6bu);
  return vec3f(bitcast<vec3i>(mixed * (mixed | 1u) * vec3u(0x2c1b3c6du, 0x297a2d39u, 0xc2b2ae35u) + 0x40000000u)) * 0x1p-31f;
}

// Mass splitting: a particle meets each of its contacts with a part of its mass, so that they can be solved at once.
fn splitGain(shares: vec2f, contacts: vec2f, relaxation: f32) -> f32 {
  return 1.0 / (dot(shares, max(contacts * (1.0 / relaxation), vec2f(1.0))) + 1e-30);
}

fn respond(material: PairMaterial, pair: Pair) -> Response {
  let offset = pair.offset;
  let relativeMove = pair.relativeMove;
  let distanceSquared = dot(offset, offset);
  let direction = select(offset, partingDirection(pair.indices), distanceSquared < 1e-12);
  let normal = direction * inverseSqrt(dot(direction, direction));
  let overlap = 1.0 - sqrt(distanceSquared);
  let approach = -dot(relativeMove, normal);

  let either = pair.summaries.x | pair.summaries.y;
  let contacts = vec2f(vec2u(contactsOf(pair.summaries.x), contactsOf(pair.summaries.y)));
  let shares = select(pair.shares, vec2f(), (pair.summaries & vec2u(IMMOVABLE)) != vec2u());
  let gain = splitGain(shares, contacts, RELAXATION);

  let resting = max(restingApproach(pair.summaries.x), restingApproach(pair.summaries.y)) * pair.leastRadius;
  let isFast = !pair.isLoaded & (approach > select(0.0, resting, hasFlag(either, SUPPORTED)));
  let isMatched = all((pair.summaries & vec2u(NOMINEE_BITS)) == vec2u(nomineeBits(pair.indices.y), nomineeBits(pair.indices.x)));
  let isImpact = isFast & isMatched;
  let waits = isFast & !isMatched & (material.restitution > 0.0) & all(contacts <= vec2f(MAX_WAITING_CONTACTS)) & (overlap < pair.smallerRadius);

  // An impact is traced back to the instant at which the two touched, and then is the exact one of two bodies.
  let depth = max(1.0 - distanceSquared, 0.0);
  let closing = -dot(offset, relativeMove);
  let rewind = min(depth / (sqrt(closing * closing + depth * dot(relativeMove, relativeMove)) + abs(closing) + 1e-30), MAX_REWIND);
  let atImpact = direction - select(0.0, rewind, isImpact) * relativeMove;
  let along = atImpact * inverseSqrt(dot(atImpact, atImpact));
  let speed = -dot(relativeMove, along);
  let slip = relativeMove + speed * along;
  let impactGain = 1.0 / (shares.x + shares.y + 1e-30);

  // Any other contact corrects the load that the step has already applied, which is a warm-started Jacobi iteration.
  let pressed = dot(pair.load, normal);
  let excess = min(approach, overlap + select(0.0, HELD_GAP, pair.isLoaded));
  let normalImpulse = select(max(pressed + gain * excess, 0.0), (1.0 + material.restitution) * speed * impactGain, isImpact);
  let wanted = pair.load - pressed * normal - select(gain, impactGain, isImpact) * slip;
  let kick = select(normalImpulse * along + limitedByFriction(material, wanted, normalImpulse) - pair.load, vec3f(), waits);
  let isSustained = !isImpact & !waits & (normalImpulse > 0.0);
  let keepsLoad = isSustained & !hasFlag(either, UNLISTED);

  // What is left of an overlap is removed from the positions alone, so that it gives no speed.
  let shift = kick * select(1.0, rewind, isImpact);
  let closed = max(dot(shift, normal), 0.0) / select(gain, impactGain, isImpact);
  let separation = select(max(overlap - select(SLOP, LOADED_SLOP, pair.isLoaded) - closed, 0.0), overlap, keepsLoad & pair.isLoaded & (overlap < 0.0));

  let acts = !hasFlag(either, CROWDED) & (overlap > -LOST_GAP) & (shares.x + shares.y > 0.0);
  let tooLong = (approach > MAX_APPROACH * pair.smallerRadius) | (min(pressed, overlap * gain) > MAX_YIELD * pair.smallerRadius * gain);
  return Response(
    select(vec3f(), kick, acts),
    select(vec3f(), shift + (separation * splitGain(shares, contacts, SEPARATION_RELAXATION)) * normal, acts),
    select(vec3f(), pair.load + kick, acts & keepsLoad),
    acts & tooLong,
  );
}
