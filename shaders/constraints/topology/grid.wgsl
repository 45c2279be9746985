// Cloth. Each stage covers it with tiles of 3 × 3 particles, one place further down and right than the last, and a
// thread solves one tile in registers. A tile may hang over the cloth's edge. scene/links/sheet.ts explains the order.
import package::constraints::xpbd::{ends, loadEnd, storeEnd, between, recall, remember, join};
import package::constraints::bindings::plan;
import package::constraints::parameters::Kind;

const ACROSS = 0u;
const DOWN = 1u;
const FALLING = 2u;
const RISING = 3u;
const BEND_ACROSS = 4u;
const BEND_DOWN = 5u;
// A link's multipliers lie at its kind among those of its top or left end, or of its face's top left corner.
// The stretch links of a tile's second column or row have theirs this much further on.
const SECOND = 6u;
const MULTIPLIERS_PER_PARTICLE = 8u;

// For the tile's particles, row by row: the slot, and 1 if it is on the cloth, else 0.
var<private> slots: array<u32, 9>;
var<private> presences: array<f32, 9>;

// How far the tiling starts before the first column and row.
fn overhangIn(stage: u32) -> u32 {
  return select(3u - stage, 0u, stage == 0u);
}

fn tilesIn(stage: u32) -> vec2u {
  return (vec2u(plan.weave.columns, plan.weave.rows) + (overhangIn(stage) + 2u)) / 3u;
}

fn itemsIn(stage: u32) -> u32 {
  return tilesIn(stage).x * tilesIn(stage).y;
}

// The force −k A |u·N| (u·N) N on a face. One factor is taken after the push, so it cannot overshoot.
fn blowOn(corner: u32, airDrag: f32, windStep: vec3f) {
  let topLeft = ends[corner];
  let topRight = ends[corner + 1u];
  let bottomLeft = ends[corner + 3u];
  let bottomRight = ends[corner + 4u];
  let area = 0.5 * cross(between(topLeft, bottomRight), between(bottomLeft, topRight));
  let drift = 0.25 * (topLeft.displacement + topRight.displacement + bottomLeft.displacement + bottomRight.displacement);
  let lightness = 0.25 * (topLeft.lightness + topRight.lightness + bottomLeft.lightness + bottomRight.lightness);
  let swept = dot(drift - windStep, area);
  let resistance = airDrag * presences[corner] * presences[corner + 4u] * abs(swept);
  let blown = area * (-resistance * swept / ((dot(area, area) + 1e-36) * (1.0 + resistance * lightness)));
  for (var each = 0u; each < 4u; each++) {
    let index = corner + (each & 1u) + 3u * (each >> 1u);
    ends[index].displacement += ends[index].lightness * blown;
  }
}

fn entryOf(owner: u32, place: u32) -> u32 {
  return MULTIPLIERS_PER_PARTICLE * slots[owner] + place;
}

fn solve(one: u32, other: u32, kind: Kind, entry: u32, before: vec4f) -> vec4f {
  let presence = presences[one] * presences[other];
  let after = join(one, other, kind, before, presence);
  @if(iterates) if (presence > 0.0) { remember(entry, after); }
  return after;
}

fn begin(one: u32, other: u32, kind: Kind, entry: u32, firstIteration: bool) -> vec4f {
  return solve(one, other, kind, entry, recall(entry, firstIteration));
}

// A particle that is off the cloth is a copy of the nearest that is on it, with no part in any link.
fn loadTile(stage: u32, item: u32) {
  let perRow = tilesIn(stage).x;
  let tileRow = item / perRow;
  let corner = vec2i(3u * vec2u(item - tileRow * perRow, tileRow)) - i32(overhangIn(stage));
  let size = vec2i(vec2u(plan.weave.columns, plan.weave.rows));
  let columns = corner.x + vec3i(0, 1, 2);
  let rows = corner.y + vec3i(0, 1, 2);
  let nearColumns = clamp(columns, vec3i(), vec3i(size.x - 1));
  let nearRows = clamp(rows, vec3i(), vec3i(size.y - 1));
  let hasColumn = select(vec3f(), vec3f(1.0), columns == nearColumns);
  let hasRow = select(vec3f(), vec3f(1.0), rows == nearRows);
  for (var each = 0u; each < 9u; each++) {
    slots[each] = u32(nearRows[each / 3u] * size.x + nearColumns[each % 3u]);
    presences[each] = hasRow[each / 3u] * hasColumn[each % 3u];
    ends[each] = loadEnd(slots[each]);
  }
}

fn solveItem(stage: u32, item: u32, firstIteration: bool) {
  loadTile(stage, item);
  // Member by member: SwiftShader takes Dawn's copy of a uniform array for a gather.
  var kinds: array<Kind, 6>;
  for (var each = 0u; each < 6u; each++) {
    let kind = &plan.kinds[each];
    kinds[each] = Kind((*kind).stiffness, (*kind).damping, (*kind).give, (*kind).restLength, (*kind).friction, (*kind).slip);
  }
  // The faces at 0, 1 and 3. The fourth is the first of a tile of the next stage.
  @if(!lossless)
  if (firstIteration & (plan.weave.airDrag > 0.0)) {
    for (var each = 0u; each < 3u; each++) { blowOn((1u << each) - 1u, plan.weave.airDrag, plan.weave.windStep); }
  }
  for (var each = 0u; each < 3u; each++) {
    begin(3u * each, 3u * each + 2u, kinds[BEND_ACROSS], entryOf(3u * each, BEND_ACROSS), firstIteration);
  }
  for (var each = 0u; each < 3u; each++) {
    begin(each, each + 6u, kinds[BEND_DOWN], entryOf(each, BEND_DOWN), firstIteration);
  }
  for (var each = 0u; each < 3u; each++) {
    let face = (1u << each) - 1u;
    begin(face, face + 4u, kinds[FALLING], entryOf(face, FALLING), firstIteration);
    begin(face + 3u, face + 1u, kinds[RISING], entryOf(face, RISING), firstIteration);
  }

  var lefts: array<vec4f, 3>;
  var rights: array<vec4f, 3>;
  for (var each = 0u; each < 3u; each++) {
    let left = 3u * each;
    rights[each] = begin(left + 1u, left + 2u, kinds[ACROSS], entryOf(left + 1u, SECOND + ACROSS), firstIteration);
    lefts[each] = begin(left, left + 1u, kinds[ACROSS], entryOf(left, ACROSS), firstIteration);
  }
  for (var each = 0u; each < 3u; each++) {
    begin(each + 3u, each + 6u, kinds[DOWN], entryOf(each + 3u, SECOND + DOWN), firstIteration);
    begin(each, each + 3u, kinds[DOWN], entryOf(each, DOWN), firstIteration);
  }
  for (var each = 0u; each < 3u; each++) {
    let left = 3u * each;
    solve(left, left + 1u, kinds[ACROSS], entryOf(left, ACROSS), lefts[each]);
    solve(left + 1u, left + 2u, kinds[ACROSS], entryOf(left + 1u, SECOND + ACROSS), rights[each]);
  }

  for (var each = 0u; each < 9u; each++) {
    if (presences[each] > 0.0) { storeEnd(slots[each], ends[each]); }
  }
}
