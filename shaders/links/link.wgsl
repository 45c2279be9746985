// One link as an XPBD constraint (Macklin, Müller and Chentanez 2016). It corrects its ends' displacements.
import package::bindings::{places, motions};
import package::links::plan::multipliers;
import package::links::weave::Kind;

struct End {
  position: vec3f,
  displacement: vec3f,
  lightness: f32,
}

fn loadEnd(slot: u32) -> End {
  let motion = motions[slot];
  return End(places[slot].position, motion.displacement, bitcast<f32>(motion.counter));
}

// A pin is never written, so nothing that blows up beside it can harm it.
fn storeEnd(slot: u32, end: End) {
  if (end.lightness > 0.0) { motions[slot].displacement = end.displacement; }
}

// From one end to the other after the step as it stands, without losing the displacements' digits.
fn between(one: End, other: End) -> vec3f {
  return (other.position - one.position) + (other.displacement - one.displacement);
}

fn recall(link: u32, firstIteration: bool) -> vec4f {
  @if(iterates) return select(multipliers[link], vec4f(), firstIteration);
  @else return vec4f();
}

fn remember(link: u32, multiplier: vec4f) {
  @if(iterates) multipliers[link] = multiplier;
}

// Takes the link's multipliers so far in this step, and returns them as they are afterwards.
fn relax(one: ptr<function, End>, other: ptr<function, End>, kind: Kind, before: vec4f) -> vec4f {
  // Between two pins nothing moves, and any weight will do.
  let lightness = (*one).lightness + (*other).lightness;
  let weight = select(lightness, 1.0, lightness == 0.0);
  let parting = (*one).displacement - (*other).displacement;
  let span = between(*other, *one);
  let lengthSquared = dot(span, span);
  // A link of no length has no direction, and pushes nowhere.
  let inverseLength = inverseSqrt(lengthSquared + 1e-36);
  let direction = span * inverseLength;

  let stretch = lengthSquared * inverseLength - kind.restLength;
  let residual = kind.stiffness * stretch + kind.damping * dot(parting, direction) + kind.give * before.w;
  let pull = -residual / ((kind.stiffness + kind.damping) * weight + kind.give);

  // Friction comes second, so it finds no motion in a spring that is at rest under a load.
  let sliding = parting + (weight * pull) * direction;
  let drag = (kind.friction * sliding + kind.slip * before.xyz) * (-1.0 / (kind.friction * weight + kind.slip));

  let correction = pull * direction + drag;
  (*one).displacement += (*one).lightness * correction;
  (*other).displacement -= (*other).lightness * correction;
  return before + vec4f(drag, pull);
}

fn join(one: ptr<function, End>, other: ptr<function, End>, kind: Kind, link: u32, firstIteration: bool) {
  remember(link, relax(one, other, kind, recall(link, firstIteration)));
}

fn solveLink(first: u32, second: u32, kind: Kind, link: u32, firstIteration: bool) {
  var one = loadEnd(first);
  var other = loadEnd(second);
  join(&one, &other, kind, link, firstIteration);
  storeEnd(first, one);
  storeEnd(second, other);
}
