// Cloth. Each of three stages covers it with tiles of 3 × 3 particles, shifted diagonally by one from the last stage's.
// A work item is one tile, which a thread solves in registers. src/scene/constraints/grid.ts explains the order.
// A tile's particles are numbered   0 1 2
//                                   3 4 5
//                                   6 7 8
// The host unrolls every loop whose counter is named `each`, so that the arrays stay in registers.
import constants::MULTIPLIERS_PER_PARTICLE;
import package::constraints::bindings::{solver, loadMultipliers, storeMultipliers};
import package::constraints::endpoint::{endpoints, loadEndpoint, storeEndpoint};
import package::constraints::parameters::{ConstraintParams, Multipliers};
import package::constraints::xpbd::{correctEndpoint, displacementOf, separation, solveLocal};

// The link groups.
const STRETCH_ACROSS = 0u;
const STRETCH_DOWN = 1u;
const SHEAR_DOWN = 2u;
const SHEAR_UP = 3u;
const BEND_ACROSS = 4u;
const BEND_DOWN = 5u;
// A link's multipliers are stored with its top or left end, or its face's top left corner, at the index of its group.
// A stretch link is solved in two tiles. Where it is a tile's second in its row or column, its index is this much higher.
const SECOND_HALF = 6u;

// For each of the tile's particles: its slot, and a mask that is 1 on the cloth and 0 where the tile overhangs it.
var<private> slots: array<u32, 9>;
var<private> masks: array<f32, 9>;
// The same for the stretch links from each of them, across in x and down in y: 1 while it holds, and 0 once it has broken.
@if(tears) var<private> intact: array<vec2f, 9>;

// The mask of the link between two of the tile's particles. A brace holds while two stretch links join its ends.
@if(tears)
fn intactBetween(a: u32, b: u32) -> f32 {
  if (b == a + 1u) { return intact[a].x; }
  if (b == a + 3u) { return intact[a].y; }
  if (b == a + 2u) { return intact[a].x * intact[a + 1u].x; }
  if (b == a + 6u) { return intact[a].y * intact[a + 3u].y; }
  if (b == a + 4u) { return max(intact[a].x * intact[a + 1u].y, intact[a].y * intact[a + 3u].x); }
  return max(intact[b - 1u].x * intact[b - 1u].y, intact[a].x * intact[b].y);
}

// The number of particles by which a stage's tiling starts before the first column and row.
fn overhangIn(stage: u32) -> u32 {
  return select(3u - stage, 0u, stage == 0u);
}

fn tilesIn(stage: u32) -> vec2u {
  return (vec2u(solver.cloth.columns, solver.cloth.rows) + (overhangIn(stage) + 2u)) / 3u;
}

fn workItemsIn(stage: u32) -> u32 {
  return tilesIn(stage).x * tilesIn(stage).y;
}

// Applies the force −k A |u·N| (u·N) N to the face with this top left corner, where u is its velocity through the air.
// The signed factor u·N is implicit, so that the force cannot overshoot.
fn applyAirDrag(corner: u32, airDrag: f32, windStep: vec3f) {
  let topLeft = endpoints[corner];
  let topRight = endpoints[corner + 1u];
  let bottomLeft = endpoints[corner + 3u];
  let bottomRight = endpoints[corner + 4u];
  let area = 0.5 * cross(separation(topLeft, bottomRight), separation(bottomLeft, topRight));
  let meanMove = 0.25 * (displacementOf(topLeft) + displacementOf(topRight) + displacementOf(bottomLeft) + displacementOf(bottomRight));
  let inverseMassScale = 0.25 * (topLeft.inverseMassScale + topRight.inverseMassScale + bottomLeft.inverseMassScale + bottomRight.inverseMassScale);
  let sweptVolume = dot(meanMove - windStep, area);
  var resistance = airDrag * masks[corner] * masks[corner + 4u] * abs(sweptVolume);
  @if(tears) resistance *= intact[corner].x * intact[corner].y * intact[corner + 1u].y * intact[corner + 3u].x;
  let correction = area * (-resistance * sweptVolume / ((dot(area, area) + 1e-36) * (1.0 + resistance * inverseMassScale)));
  for (var each = 0u; each < 4u; each++) {
    correctEndpoint(corner + (each & 1u) + 3u * (each >> 1u), correction);
  }
}

fn multiplierIndex(owner: u32, offset: u32) -> u32 {
  return MULTIPLIERS_PER_PARTICLE * slots[owner] + offset;
}

// Solves a link whose multipliers the thread already has.
fn solveAgain(a: u32, b: u32, params: ConstraintParams, link: u32, before: Multipliers) -> Multipliers {
  var mask = masks[a] * masks[b];
  @if(tears) mask *= intactBetween(a, b);
  let after = solveLocal(a, b, params, before, mask);
  @if(iterates) if (mask > 0.0) { storeMultipliers(link, after); }
  return after;
}

// Solves a link for the first time in this stage.
fn solveFirst(a: u32, b: u32, params: ConstraintParams, link: u32, firstIteration: bool) -> Multipliers {
  return solveAgain(a, b, params, link, loadMultipliers(link, firstIteration));
}

// Where the tile overhangs the cloth it holds a copy of the nearest particle, which its mask keeps out of every link.
fn loadTile(stage: u32, item: u32) {
  let perRow = tilesIn(stage).x;
  let tileRow = item / perRow;
  let corner = vec2i(3u * vec2u(item - tileRow * perRow, tileRow)) - i32(overhangIn(stage));
  let size = vec2i(vec2u(solver.cloth.columns, solver.cloth.rows));
  let columns = corner.x + vec3i(0, 1, 2);
  let rows = corner.y + vec3i(0, 1, 2);
  let nearColumns = clamp(columns, vec3i(), vec3i(size.x - 1));
  let nearRows = clamp(rows, vec3i(), vec3i(size.y - 1));
  let hasColumn = select(vec3f(), vec3f(1.0), columns == nearColumns);
  let hasRow = select(vec3f(), vec3f(1.0), rows == nearRows);
  for (var each = 0u; each < 9u; each++) {
    slots[each] = u32(nearRows[each / 3u] * size.x + nearColumns[each % 3u]);
    masks[each] = hasRow[each / 3u] * hasColumn[each % 3u];
    endpoints[each] = loadEndpoint(slots[each]);
    @if(tears) intact[each] = vec2f((vec2u(package::common::bindings::records[slots[each]].brokenLinks) & vec2u(1u, 2u)) == vec2u());
  }
}

fn solveWorkItem(stage: u32, item: u32, firstIteration: bool) {
  loadTile(stage, item);
  // These are copied member by member, since SwiftShader compiles Dawn's copy of a uniform array to a slow gather.
  var groups: array<ConstraintParams, 6>;
  for (var each = 0u; each < 6u; each++) {
    let params = &solver.groups[each];
    groups[each] = ConstraintParams((*params).stiffness, (*params).damping, (*params).compliance, (*params).restLength, (*params).friction, (*params).frictionCompliance, 0.0);
  }
  // (1 << each) − 1 gives the faces at 0, 1 and 3. The fourth face is the first of a tile in the next stage.
  @if(!undamped)
  if (firstIteration & (solver.cloth.airDrag > 0.0)) {
    for (var each = 0u; each < 3u; each++) { applyAirDrag((1u << each) - 1u, solver.cloth.airDrag, solver.cloth.windStep); }
  }
  for (var each = 0u; each < 3u; each++) {
    solveFirst(3u * each, 3u * each + 2u, groups[BEND_ACROSS], multiplierIndex(3u * each, BEND_ACROSS), firstIteration);
  }
  for (var each = 0u; each < 3u; each++) {
    solveFirst(each, each + 6u, groups[BEND_DOWN], multiplierIndex(each, BEND_DOWN), firstIteration);
  }
  for (var each = 0u; each < 3u; each++) {
    let face = (1u << each) - 1u;
    solveFirst(face, face + 4u, groups[SHEAR_DOWN], multiplierIndex(face, SHEAR_DOWN), firstIteration);
    solveFirst(face + 3u, face + 1u, groups[SHEAR_UP], multiplierIndex(face, SHEAR_UP), firstIteration);
  }

  // The stretch links go last: across, down, and across again in reverse, which keeps the sweep symmetric.
  var leftMultipliers: array<Multipliers, 3>;
  var rightMultipliers: array<Multipliers, 3>;
  for (var each = 0u; each < 3u; each++) {
    let left = 3u * each;
    rightMultipliers[each] = solveFirst(left + 1u, left + 2u, groups[STRETCH_ACROSS], multiplierIndex(left + 1u, SECOND_HALF + STRETCH_ACROSS), firstIteration);
    leftMultipliers[each] = solveFirst(left, left + 1u, groups[STRETCH_ACROSS], multiplierIndex(left, STRETCH_ACROSS), firstIteration);
  }
  for (var each = 0u; each < 3u; each++) {
    solveFirst(each + 3u, each + 6u, groups[STRETCH_DOWN], multiplierIndex(each + 3u, SECOND_HALF + STRETCH_DOWN), firstIteration);
    solveFirst(each, each + 3u, groups[STRETCH_DOWN], multiplierIndex(each, STRETCH_DOWN), firstIteration);
  }
  for (var each = 0u; each < 3u; each++) {
    let left = 3u * each;
    solveAgain(left, left + 1u, groups[STRETCH_ACROSS], multiplierIndex(left, STRETCH_ACROSS), leftMultipliers[each]);
    solveAgain(left + 1u, left + 2u, groups[STRETCH_ACROSS], multiplierIndex(left + 1u, SECOND_HALF + STRETCH_ACROSS), rightMultipliers[each]);
  }

  for (var each = 0u; each < 9u; each++) {
    if (masks[each] > 0.0) { storeEndpoint(slots[each], endpoints[each]); }
  }
}
