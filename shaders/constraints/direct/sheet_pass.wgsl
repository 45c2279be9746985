// Adds a cloth's explicit forces to each particle's kick: those of its shear and bend links, and of the air on its four
// faces. A thread gathers them for one particle, from positions and displacements that no thread writes.
import constants::WORKGROUP_SIZE;
import package::common::bindings::records;
import package::constraints::arguments::args;
import package::constraints::bindings::solver;
import package::constraints::endpoint::{Endpoint, loadEndpoint, relativePosition, relativeDisplacement};

// The link groups of topology/grid.wgsl, less the two of the rows and the columns.
const SHEAR_DOWN = 0u;
const SHEAR_UP = 1u;
const BEND_ACROSS = 2u;
const BEND_DOWN = 3u;

// Another particle as this one sees it. Past the cloth's edge, or across a tear, it is this one, which gives no force.
struct Neighbour {
  span: vec3f,
  lastMove: vec3f,
  // It is on the cloth, and every path to it holds. For a face's opposite corner, the face is then whole.
  exists: bool,
}

// Whether the stretch link from a slot to its neighbour holds. `offset` is one step along a row or a column.
@if(tears)
fn stepHolds(slot: u32, offset: vec2i) -> bool {
  let other = slot + u32(offset.x + offset.y * i32(solver.cloth.columns));
  return package::constraints::breakage::isIntact(32u * min(slot, other) + u32(offset.y != 0));
}

// Whether each of the two paths of stretch links to a neighbour holds: the one that begins along the row, and the other.
@if(tears)
fn pathsHold(slot: u32, offset: vec2i) -> vec2<bool> {
  let unit = sign(offset);
  let along = select(unit, vec2i(unit.x, 0), unit.x != 0);
  let down = select(unit, vec2i(0, unit.y), unit.y != 0);
  let isEdge = all(offset == along);
  return vec2(
    stepHolds(slot, along) & (isEdge | stepHolds(slot + u32(along.x + along.y * i32(solver.cloth.columns)), offset - along)),
    stepHolds(slot, down) & (isEdge | stepHolds(slot + u32(down.x + down.y * i32(solver.cloth.columns)), offset - down)),
  );
}

fn neighbourAt(own: Endpoint, slot: u32, cell: vec2u, offset: vec2i) -> Neighbour {
  let exists = all(cell + vec2u(offset) < vec2u(solver.cloth.columns, solver.cloth.rows));
  var paths = vec2(true);
  @if(tears) paths = pathsHold(slot, offset);
  let other = loadEndpoint(select(slot, slot + u32(offset.x + offset.y * i32(solver.cloth.columns)), exists & any(paths)));
  return Neighbour(relativePosition(other, own), relativeDisplacement(other, own), exists & all(paths));
}

fn linkKick(neighbour: Neighbour, group: u32) -> vec3f {
  let weights = &solver.explicitWeights[group];
  let inverseLength = inverseSqrt(dot(neighbour.span, neighbour.span) + 1e-36);
  let direction = neighbour.span * inverseLength;
  let tension = (*weights).spring * (dot(neighbour.span, direction) - (*weights).restLength);
  @if(undamped) return tension * direction;
  @else return (tension + (*weights).damper * dot(neighbour.lastMove, direction)) * direction + (*weights).friction * neighbour.lastMove;
}

// A corner's share of the force −k A |u·N| (u·N) N on a face, where u is its velocity through the air. The denominator
// keeps a particle's four faces from overshooting together.
fn airKick(own: Endpoint, inRow: Neighbour, opposite: Neighbour, inColumn: Neighbour) -> vec3f {
  let area = 0.5 * cross(opposite.span, inRow.span - inColumn.span);
  let meanMove = own.displacement + 0.25 * (inRow.lastMove + opposite.lastMove + inColumn.lastMove);
  let sweptVolume = dot(meanMove - solver.cloth.windStep, area);
  let resistance = solver.cloth.airDrag * abs(sweptVolume);
  let kick = area * (-solver.share * resistance * sweptVolume / ((dot(area, area) + 1e-36) * (1.0 + 4.0 * resistance)));
  return select(vec3f(), kick, opposite.exists);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) thread: vec3u) {
  let slot = thread.x;
  if (slot >= args.count) { return; }
  let row = slot / solver.cloth.columns;
  let cell = vec2u(slot - row * solver.cloth.columns, row);
  let own = loadEndpoint(slot);
  var kick = vec3f();
  for (var each = 0u; each < 2u; each++) {
    let side = 2 * i32(each) - 1;
    let downward = neighbourAt(own, slot, cell, vec2i(side, side));
    let upward = neighbourAt(own, slot, cell, vec2i(side, -side));
    kick += linkKick(downward, SHEAR_DOWN) + linkKick(upward, SHEAR_UP);
    kick += linkKick(neighbourAt(own, slot, cell, vec2i(2 * side, 0)), BEND_ACROSS);
    kick += linkKick(neighbourAt(own, slot, cell, vec2i(0, 2 * side)), BEND_DOWN);
    @if(!undamped)
    if (solver.cloth.airDrag > 0.0) {
      let inRow = neighbourAt(own, slot, cell, vec2i(side, 0));
      kick += airKick(own, inRow, downward, neighbourAt(own, slot, cell, vec2i(0, side)));
      kick += airKick(own, inRow, upward, neighbourAt(own, slot, cell, vec2i(0, -side)));
    }
  }
  // All particles of a cloth have one mass.
  if (own.inverseMassScale > 0.0) { records[slot].kick = own.kick + kick; }
}
