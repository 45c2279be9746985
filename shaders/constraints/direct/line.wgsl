// Solves the links of a workgroup's lines. Each thread has a run of a line's particles in `endpoints`, and owns the link
// after each of them.
import constants::{RUN_LENGTH, MAX_STABILISATION};
import package::common::arithmetic::greater;
import package::common::particle::STEP_TOO_LONG;
import package::constraints::direct::link::{Equation, LinkState, Friction};
import package::constraints::direct::link::{linkStateOf, relativeKick, blockedNormal, unblocked, kickAfter, tensionEquation, loadOf, isTaut};
import package::constraints::direct::link::{frictionOf, frictionEquation, axisOf, innerPart, stabilisesBy};
import package::constraints::direct::neighbours::{Place, fetchNextKick, fetchLinkBefore};
import package::constraints::direct::tridiagonal::{Coupling, couplings, compliances, residuals, impulses, solveTridiagonal};
import package::constraints::endpoint::endpoints;
import package::constraints::parameters::{LinkWeights, Multipliers};

// What each of the run's links has applied so far in the step.
var<private> applied: array<Multipliers, RUN_LENGTH>;
// Each link's loadOf after the last Newton iteration.
var<private> loads: array<f32, RUN_LENGTH>;

// Bit i is set if the link after the run's particle i has broken.
@if(tears) var<private> brokenInRun: u32;

// Whether the run's particle at `index` has a link to the next. `remaining` is that of solveOnce.
fn hasLink(index: u32, remaining: u32) -> bool {
  @if(tears) return (index + 1u < remaining) & ((brokenInRun & (1u << index)) == 0u);
  @else return index + 1u < remaining;
}

// A particle's term on the diagonal, per unit of its inverse mass. Newton's matrix is not symmetric, and could be singular
// where a kink changes sides within the step or the particle is blocked. There this adds enough to keep it definite,
// which bounds the tensions. `across` is the size of the symmetric part of the particle's other two terms.
fn diagonalTerm(link: Equation, normal: vec3f, across: f32) -> f32 {
  let along = dot(link.gradient, link.direction);
  @if(colliders) {
    let turn = link.gradient - link.direction;
    let blocked = 0.5 * dot(turn, turn) * dot(normal, normal) - dot(link.gradient, normal) * dot(link.direction, normal);
    return greater(along, across) + blocked;
  }
  @else return greater(along, across);
}

fn couplingAt(inverseMass: f32, normal: vec3f, before: Equation, after: Equation) -> Coupling {
  let across = 0.5 * abs(dot(before.gradient, after.direction) + dot(after.gradient, before.direction));
  return Coupling(
    inverseMass * diagonalTerm(before, normal, across),
    inverseMass * dot(before.gradient, unblocked(after.direction, normal)),
    inverseMass * dot(after.gradient, unblocked(before.direction, normal)),
    inverseMass * diagonalTerm(after, normal, across),
  );
}

// What a solve has found in the run.
struct Findings {
  // After the tensions: a link is past its limit, and the blocked particles have changed.
  taut: bool,
  contactChanged: bool,
  // After the friction: the stabiliser has changed a link's motion noticeably.
  stabilised: bool,
}

// One solve, of the tensions or of the friction along an axis. `remaining` counts the particles from the run's first to the
// line's end, and a line that is not `open` stays exactly as it is.
fn solveOnce(place: Place, runs: u32, remaining: u32, weights: LinkWeights, isTensions: bool, axisIndex: u32, open: bool) -> Findings {
  fetchNextKick(place);
  // Entry 0 is the link before the run.
  var equations: array<Equation, RUN_LENGTH + 1u>;
  var links: array<LinkState, RUN_LENGTH>;
  var frictions: array<Friction, RUN_LENGTH>;
  let axis = axisOf(axisIndex);
  for (var each = 0u; each < RUN_LENGTH; each++) {
    var link = linkStateOf(endpoints[each], endpoints[each + 1u]);
    // A link that does not exist is like one between two pins, but that its ends may move.
    let exists = hasLink(each, remaining);
    link.inverseMassSum = select(0.0, link.inverseMassSum, exists);
    links[each] = link;
    equations[each + 1u] = tensionEquation(link, relativeKick(endpoints[each], endpoints[each + 1u]), weights, applied[each].lambda);
  }
  if (!isTensions) {
    for (var each = 0u; each < RUN_LENGTH; each++) {
      frictions[each] = frictionOf(links[each], weights, loads[each]);
      let kick = relativeKick(endpoints[each], endpoints[each + 1u]);
      equations[each + 1u] = frictionEquation(links[each], kick, frictions[each], applied[each].friction, axis);
    }
  }
  for (var each = 0u; each < RUN_LENGTH; each++) {
    equations[each + 1u].direction *= f32(hasLink(each, remaining));
    equations[each + 1u].gradient *= f32(hasLink(each, remaining));
    compliances[each] = equations[each + 1u].compliance;
    residuals[each] = equations[each + 1u].residual;
  }
  equations[0] = fetchLinkBefore(place, equations[RUN_LENGTH]);

  var normals: array<vec3f, RUN_LENGTH>;
  for (var each = 0u; each < RUN_LENGTH; each++) {
    normals[each] = blockedNormal(endpoints[each]);
    couplings[each] = couplingAt(endpoints[each].inverseMassScale, normals[each], equations[each], equations[each + 1u]);
  }
  solveTridiagonal(place, runs);

  var found = Findings();
  var amounts: array<f32, RUN_LENGTH>;
  for (var each = 0u; each < RUN_LENGTH; each++) {
    let endpoint = endpoints[each];
    let impulse = impulses[each + 1u] * equations[each + 1u].direction - impulses[each] * equations[each].direction;
    // A pin is left out by `select`, because 0 × NaN is NaN.
    let moves = open & (endpoint.inverseMassScale > 0.0);
    endpoints[each].kick = select(endpoint.kick, kickAfter(endpoint, impulse, normals[each], weights.maxPush), moves);
    amounts[each] = select(0.0, impulses[each + 1u], open & hasLink(each, remaining));
  }
  // Each branch has a whole loop, since a software adapter pays for every branch that it meets.
  if (isTensions) {
    for (var each = 0u; each < RUN_LENGTH; each++) {
      applied[each].lambda += amounts[each];
      loads[each] = loadOf(applied[each].lambda, amounts[each]);
      found.taut |= isTaut(links[each], weights, loads[each]);
      @if(colliders) found.contactChanged |= (each < remaining) & any(blockedNormal(endpoints[each]) != normals[each]);
    }
  } else {
    for (var each = 0u; each < RUN_LENGTH; each++) {
      applied[each].friction += innerPart(frictions[each], weights, amounts[each]) * axis;
      found.stabilised |= stabilisesBy(MAX_STABILISATION, frictions[each], weights, amounts[each]);
      let flagged = stabilisesBy(weights.flagLimit, frictions[each], weights, amounts[each]) & (endpoints[each].inverseMassScale > 0.0);
      endpoints[each].nextStatus |= select(0u, STEP_TOO_LONG, flagged);
    }
  }
  return found;
}
