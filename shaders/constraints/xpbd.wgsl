// One link as an XPBD constraint (Macklin, Müller and Chentanez 2016). It corrects its ends' displacements.
import constants::END_COUNT;
import package::common::bindings::{places, motions};
import package::constraints::bindings::multipliers;
import package::constraints::parameters::Kind;

struct End {
  position: vec3f,
  displacement: vec3f,
  lightness: f32,
}

// The particles that a thread has in hand. Every index is a constant once inlined, so they stay in registers.
var<private> ends: array<End, END_COUNT>;

fn loadEnd(slot: u32) -> End {
  return End(places[slot].position, motions[slot].displacement, bitcast<f32>(motions[slot].counter));
}

// A pin is never written, so nothing that blows up beside it can harm it.
fn storeEnd(slot: u32, end: End) {
  if (end.lightness > 0.0) { motions[slot].displacement = end.displacement; }
}

// From one end to the other after the step as it stands, without losing the displacements' digits.
fn between(one: End, other: End) -> vec3f {
  return (other.position - one.position) - (one.displacement - other.displacement);
}

fn recall(link: u32, firstIteration: bool) -> vec4f {
  @if(iterates) return select(multipliers[link], vec4f(), firstIteration);
  @else return vec4f();
}

fn remember(link: u32, multiplier: vec4f) {
  @if(iterates) multipliers[link] = multiplier;
}

struct Relaxation {
  // What the first end gains and the second loses, for unit lightness.
  correction: vec3f,
  // The link's multipliers so far in this step.
  multiplier: vec4f,
}

// `presence` is 1, or 0 for a link that hangs over an edge.
fn relax(one: End, other: End, kind: Kind, before: vec4f, presence: f32) -> Relaxation {
  // Between two pins nothing moves, and any weight will do.
  let lightness = one.lightness + other.lightness;
  let weight = select(lightness, 1.0, lightness == 0.0);
  let parting = one.displacement - other.displacement;
  let span = (one.position - other.position) + parting;
  let lengthSquared = dot(span, span);
  // A link of no length has no direction, and pushes nowhere.
  let inverseLength = inverseSqrt(lengthSquared + 1e-36);

  let stretch = lengthSquared * inverseLength - kind.restLength;
  var residual = kind.stiffness * stretch;
  @if(!lossless) residual += kind.damping * (dot(parting, span) * inverseLength);
  residual += kind.give * before.w;
  let pull = residual * (-1.0 / ((kind.stiffness + kind.damping) * weight + kind.give));
  let pulled = pull * (span * inverseLength);

  // Friction acts on what the pull leaves, so it finds no motion in a spring that is at rest under a load.
  @if(!lossless) let share = presence / (kind.friction * weight + kind.slip);
  @if(!lossless) let correction = (share * kind.slip) * (pulled - before.xyz) - (share * kind.friction) * parting;
  @else let correction = presence * pulled;
  return Relaxation(correction, before + vec4f(correction - pulled, pull));
}

// Solves the link between two of the thread's ends, and returns its multipliers.
fn join(one: u32, other: u32, kind: Kind, before: vec4f, presence: f32) -> vec4f {
  let relaxed = relax(ends[one], ends[other], kind, before, presence);
  ends[one].displacement += ends[one].lightness * relaxed.correction;
  ends[other].displacement -= ends[other].lightness * relaxed.correction;
  return relaxed.multiplier;
}

fn solveLink(first: u32, second: u32, kind: Kind, link: u32, firstIteration: bool) {
  ends[0] = loadEnd(first);
  ends[1] = loadEnd(second);
  remember(link, join(0u, 1u, kind, recall(link, firstIteration), 1.0));
  storeEnd(first, ends[0]);
  storeEnd(second, ends[1]);
}
