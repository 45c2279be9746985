// Cloth. Each stage tiles it with squares that share no corner, and a thread solves one square's links, so a
// particle is loaded six times for its twelve links. A square may hang over the cloth's edge.
import package::links::link::{End, loadEnd, storeEnd, between, recall, remember, relax, join};
import package::links::plan::{Span, plan};

// Kinds. A link is known by its kind and the slot of its top or left end, or of its face's top left corner.
const ACROSS = 0u;
const FALLING = 2u;
const RISING = 3u;
const BEND_ACROSS = 4u;
const KINDS = 6u;

// Stages 0 and 1 take the bend links, 2 and 3 faces, and 4 and 5 the other faces with their edges.
fn sideIn(stage: u32) -> u32 {
  return select(1u, 2u, stage < 2u);
}

// How far the tiling starts before the first column and row.
fn overhangIn(stage: u32) -> vec2u {
  return (vec2u(0x418u, 0x448u) >> vec2u(2u * stage)) & vec2u(3u);
}

fn squaresIn(stage: u32) -> vec2u {
  let reach = vec2u(plan.weave.columns, plan.weave.rows) + overhangIn(stage);
  return select((reach + 1u) >> vec2u(1u), ((reach + 3u) >> vec2u(2u)) * 2u, stage < 2u);
}

fn itemsIn(stage: u32, span: Span) -> u32 {
  let squares = squaresIn(stage);
  return squares.x * squares.y;
}

// The force −k A |u·N| (u·N) N as a move for unit lightness. One factor is taken after the push, so it cannot overshoot.
fn airOn(topLeft: End, topRight: End, bottomLeft: End, bottomRight: End) -> vec3f {
  let area = 0.5 * cross(between(topLeft, bottomRight), between(bottomLeft, topRight));
  let drift = 0.25 * (topLeft.displacement + topRight.displacement + bottomLeft.displacement + bottomRight.displacement);
  let lightness = 0.25 * (topLeft.lightness + topRight.lightness + bottomLeft.lightness + bottomRight.lightness);
  let swept = dot(drift - plan.weave.windStep, area);
  let resistance = plan.weave.airDrag * abs(swept);
  return area * (-resistance * swept / ((dot(area, area) + 1e-36) * (1.0 + resistance * lightness)));
}

fn solveItem(stage: u32, item: u32, span: Span, firstIteration: bool) {
  let side = sideIn(stage);
  let perRow = squaresIn(stage).x;
  let square = vec2u(item % perRow, item / perRow);
  // Squares of side 2 interleave in blocks of four. Before the first column or row, this wraps round.
  let near = 2u * square - (square & vec2u(side - 1u)) - overhangIn(stage);
  let size = vec2u(plan.weave.columns, plan.weave.rows);
  let hasNear = near < size;
  let hasFar = near + side < size;
  let has = vec4(hasNear.x, hasFar.x, hasNear.x, hasFar.x) & vec4(hasNear.yy, hasFar.yy);
  let slots = select(vec4u(), near.y * size.x + near.x + side * vec4u(0u, 1u, size.x, size.x + 1u), has);

  var topLeft: End;
  var topRight: End;
  var bottomLeft: End;
  var bottomRight: End;
  if (has.x) { topLeft = loadEnd(slots.x); }
  if (has.y) { topRight = loadEnd(slots.y); }
  if (has.z) { bottomLeft = loadEnd(slots.z); }
  if (has.w) { bottomRight = loadEnd(slots.w); }
  let links = KINDS * slots;

  if ((side == 1u) & has.x & has.w) {
    if (firstIteration & (plan.weave.airDrag > 0.0)) {
      let blown = airOn(topLeft, topRight, bottomLeft, bottomRight);
      topLeft.displacement += topLeft.lightness * blown;
      topRight.displacement += topRight.lightness * blown;
      bottomLeft.displacement += bottomLeft.lightness * blown;
      bottomRight.displacement += bottomRight.lightness * blown;
    }
    join(&topLeft, &bottomRight, plan.kinds[FALLING], links.x + FALLING, firstIteration);
    join(&bottomLeft, &topRight, plan.kinds[RISING], links.x + RISING, firstIteration);
  }
  if ((stage < 2u) | (stage > 3u)) {
    let across = select(ACROSS, BEND_ACROSS, stage < 2u);
    let down = across + 1u;
    let acrossKind = plan.kinds[across];
    let downKind = plan.kinds[down];
    var top: vec4f;
    var bottom: vec4f;
    if (has.x & has.y) { top = relax(&topLeft, &topRight, acrossKind, recall(links.x + across, firstIteration)); }
    if (has.z & has.w) { bottom = relax(&bottomLeft, &bottomRight, acrossKind, recall(links.z + across, firstIteration)); }
    if (has.x & has.z) { join(&topLeft, &bottomLeft, downKind, links.x + down, firstIteration); }
    if (has.y & has.w) { join(&topRight, &bottomRight, downKind, links.y + down, firstIteration); }
    // Stretch links go across, down and across again. Only a symmetric order lets a stiff cloth come to rest.
    if (has.x & has.y) {
      if (side == 1u) { top = relax(&topLeft, &topRight, acrossKind, top); }
      remember(links.x + across, top);
    }
    if (has.z & has.w) {
      if (side == 1u) { bottom = relax(&bottomLeft, &bottomRight, acrossKind, bottom); }
      remember(links.z + across, bottom);
    }
  }
  // A corner that is missing has no lightness, and is not stored.
  storeEnd(slots.x, topLeft);
  storeEnd(slots.y, topRight);
  storeEnd(slots.z, bottomLeft);
  storeEnd(slots.w, bottomRight);
}
