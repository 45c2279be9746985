// One forest of listed links, with a thread for each tree. It eliminates from the leaves to the root and back (Baraff
// 1996), and sums up a subtree by how its top particle moves: by itself, and for each impulse that it will still get.
// `passIndex` is twice the forest, plus 1 at the forest's first turn in a step.
import constants::{WORKGROUP_SIZE, MAX_ROUNDS, MAX_STABILISATION, NO_PARENT};
import package::common::particle::STEP_TOO_LONG;
import package::constraints::arguments::passIndex;
import package::constraints::bindings::solver;
import package::constraints::direct::link::{Equation, LinkState, TENSIONS, SETTLED, UNSETTLED, TAUT, nextUnknown};
import package::constraints::direct::link::{linkStateOf, relativeKick, blockedNormal, unblocked, kickAfter, tensionEquation, loadOf, isTaut};
import package::constraints::direct::link::{frictionOf, frictionEquation, axisOf, innerPart, stabilisesBy};
import package::constraints::endpoint::{Endpoint, loadEndpoint, storeEndpoint};
import package::constraints::parameters::{LinkWeights, Multipliers, TreeNode, TreeWork};

@group(1) @binding(2) var<storage, read_write> work: array<TreeWork>;
@group(1) @binding(3) var<storage, read> nodes: array<TreeNode>;

// `nodes[first + i]` is the tree's node i, and `work[firstWork + i]` is its working storage.
struct Tree {
  first: u32,
  firstWork: u32,
  links: u32,
}

// A node with its link. The root stands as its own parent.
struct Visit {
  node: TreeNode,
  own: Endpoint,
  parent: Endpoint,
  link: LinkState,
  weights: LinkWeights,
  // A link's multipliers are stored as they act on the end with the lower slot, so the other takes them times −1.
  sign: f32,
}

fn visitOf(tree: Tree, at: u32) -> Visit {
  let node = nodes[tree.first + at];
  let above = nodes[tree.first + min(node.parent, tree.links)];
  let own = loadEndpoint(node.particle);
  let parent = loadEndpoint(above.particle);
  var link = linkStateOf(own, parent);
  link.crowding = 0.5 * (own.inverseMassScale * node.valence + parent.inverseMassScale * above.valence);
  // A broken link is like one between two pins, but that its ends may move.
  @if(tears) link.inverseMassSum *= f32(package::constraints::breakage::isIntact(node.address));
  var weights = solver.weights[node.group];
  weights.restLength = select(weights.restLength, node.startLength, weights.restLength < 0.0);
  return Visit(node, own, parent, link, weights, select(-1.0, 1.0, node.particle < above.particle));
}

fn equationOf(visit: Visit, unknown: u32, load: f32) -> Equation {
  let applied = work[visit.node.link].multipliers;
  let kick = relativeKick(visit.own, visit.parent);
  if (unknown != TENSIONS) {
    return frictionEquation(visit.link, kick, frictionOf(visit.link, visit.weights, load), visit.sign * applied.friction, axisOf(unknown));
  }
  var equation = tensionEquation(visit.link, kick, visit.weights, applied.lambda);
  // Newton's matrix is not symmetric, and could be singular where links turn. This keeps it definite, which bounds the tensions.
  let turn = equation.gradient - equation.direction;
  equation.compliance += 0.5 * visit.link.crowding * dot(turn, turn);
  return equation;
}

fn setUp(tree: Tree, unknown: u32, clears: bool) {
  for (var at = 0u; at <= tree.links; at++) {
    let visit = visitOf(tree, at);
    let entry = &work[tree.firstWork + at];
    if (at < tree.links) {
      if (clears & (visit.node.isFirstOfLink != 0u)) { work[visit.node.link].multipliers = Multipliers(); }
      let equation = equationOf(visit, unknown, (*entry).load);
      (*entry).residual = equation.residual;
      (*entry).direction = equation.direction;
      (*entry).compliance = equation.compliance;
      (*entry).gradient = equation.gradient;
      @if(tears) (*entry).direction *= f32(visit.link.inverseMassSum > 0.0);
      @if(tears) (*entry).gradient *= f32(visit.link.inverseMassSum > 0.0);
    }
    let normal = blockedNormal(visit.own);
    (*entry).mobility = visit.own.inverseMassScale * mat3x3f(unblocked(axisOf(0u), normal), unblocked(axisOf(1u), normal), unblocked(axisOf(2u), normal));
    (*entry).motion = vec3f();
  }
}

// It leaves each link's impulse as `residual` + `gradient` · the impulses that its parent gets from later links.
fn eliminate(tree: Tree) {
  for (var at = 0u; at < tree.links; at++) {
    let node = nodes[tree.first + at];
    let own = work[tree.firstWork + at];
    let parent = work[tree.firstWork + node.parent];
    let response = parent.mobility * own.direction;
    let pivot = own.compliance + dot(own.gradient, own.mobility * own.direction + response);
    let alone = (own.residual + dot(own.gradient, parent.motion - own.motion)) / pivot;
    let coupling = (own.gradient * parent.mobility) * (1.0 / pivot);
    work[tree.firstWork + node.parent].motion = parent.motion - alone * response;
    work[tree.firstWork + node.parent].mobility = parent.mobility - mat3x3f(coupling.x * response, coupling.y * response, coupling.z * response);
    work[tree.firstWork + at].residual = alone;
    work[tree.firstWork + at].gradient = coupling;
  }
}

// From here on `residual` is the link's impulse, and `motion` the sum of the impulses on the node's particle.
fn substitute(tree: Tree) {
  work[tree.firstWork + tree.links].motion = vec3f();
  for (var left = tree.links; left > 0u; left--) {
    let own = &work[tree.firstWork + left - 1u];
    let parent = &work[tree.firstWork + nodes[tree.first + left - 1u].parent];
    (*own).residual += dot((*own).gradient, (*parent).motion);
    (*own).motion = (*own).residual * (*own).direction;
    (*parent).motion -= (*own).motion;
  }
}

// The first three are those of Findings in line.wgsl.
struct Findings {
  taut: bool,
  contactChanged: bool,
  stabilised: bool,
  hasFriction: bool,
}

fn applyImpulses(tree: Tree, unknown: u32) -> Findings {
  var found = Findings();
  for (var at = 0u; at <= tree.links; at++) {
    let visit = visitOf(tree, at);
    let entry = &work[tree.firstWork + at];
    let applied = &work[visit.node.link].multipliers;
    let amount = (*entry).residual;
    var own = visit.own;
    own.kick = kickAfter(own, (*entry).motion, blockedNormal(own), visit.weights.maxPush);
    found.contactChanged |= any(blockedNormal(own) != blockedNormal(visit.own));
    if ((at < tree.links) & (unknown == TENSIONS)) {
      (*applied).lambda += amount;
      (*entry).load = loadOf((*applied).lambda, amount);
      found.taut |= isTaut(visit.link, visit.weights, (*entry).load);
      found.hasFriction |= visit.weights.friction > 0.0;
    } else if (at < tree.links) {
      let friction = frictionOf(visit.link, visit.weights, (*entry).load);
      (*applied).friction += (visit.sign * innerPart(friction, visit.weights, amount)) * axisOf(unknown);
      own.nextStatus |= select(0u, STEP_TOO_LONG, stabilisesBy(visit.weights.flagLimit, friction, visit.weights, amount));
      found.stabilised |= stabilisesBy(MAX_STABILISATION, friction, visit.weights, amount);
    }
    storeEndpoint(visit.node.particle, own);
  }
  return found;
}

// The order of the solves is that of solveLines in line.wgsl.
@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) thread: vec3u) {
  let forest = solver.stages[passIndex / 2u];
  if (thread.x >= forest.workItems) { return; }
  let entry = nodes[forest.firstLink + thread.x];
  let tree = Tree(forest.firstLink + entry.treeStart, entry.treeStart, entry.treeLinks);

  var unknown = TENSIONS;
  var round = 0u;
  var need = SETTLED;
  var changed = false;
  loop {
    setUp(tree, unknown, (passIndex % 2u == 1u) & (round == 0u) & (unknown == TENSIONS));
    eliminate(tree);
    substitute(tree);
    let found = applyImpulses(tree, unknown);
    changed = select(changed | found.stabilised, found.contactChanged, unknown == TENSIONS);
    need = select(select(SETTLED, UNSETTLED, changed), TAUT, found.taut);
    unknown = nextUnknown(unknown, need, found.hasFriction);
    round += u32(unknown == TENSIONS);
    continuing { break if ((unknown == TENSIONS) & ((need == SETTLED) | (round == MAX_ROUNDS))); }
  }
}
