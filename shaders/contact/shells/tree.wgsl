// Reads the meshes' bounding volume hierarchies, which src/scene/colliders/mesh-tree.ts lays out. They are in a texture,
// since the kernels of links have no storage binding left. Lengths are in m, along the mesh's own axes and from its origin.
import constants::{TREE_WIDTH, MESH_LOOPS};
import package::contact::collider::Collider;
import package::contact::shells::triangle::{Triangle, triangleOf};

@group(0) @binding(10) var trees: texture_2d<u32>;

const NODE_ROWS = 2u;
const LEAF_ROWS = 5u;

// The loop iterations that the searches of this step have taken.
var<private> meshLoops: u32;

// Whether the searches have stopped early, so that the step cannot go on.
fn isSpent() -> bool {
  return meshLoops >= MESH_LOOPS;
}

fn axesOf(collider: Collider) -> mat3x3f {
  return mat3x3f(collider.slabX.xyz, collider.slabY.xyz, collider.slabZ.xyz);
}

fn wordsAt(row: u32) -> vec4u {
  return textureLoad(trees, vec2u(row % TREE_WIDTH, row / TREE_WIDTH), 0);
}

fn pointAt(row: u32) -> vec3f {
  return bitcast<vec3f>(wordsAt(row).xyz);
}

// The row after a collider's tree.
fn endOf(collider: Collider) -> u32 {
  return collider.treeRow + wordsAt(collider.treeRow).w;
}

struct Node {
  low: vec3f,
  high: vec3f,
  // The rows that it takes with all below it. A search adds these to pass it by, or NODE_ROWS to enter it.
  rows: u32,
}

fn nodeAt(collider: Collider, row: u32) -> Node {
  let first = wordsAt(row);
  meshLoops++;
  return Node(bitcast<vec3f>(first.xyz) * collider.slabX.w, pointAt(row + 1u) * collider.slabX.w, first.w);
}

// The triangle of the leaf at this row. Its edges are scaled after the subtraction, so that its normal keeps its digits.
fn triangleAt(collider: Collider, row: u32) -> Triangle {
  let own = triangleOf(pointAt(row + 2u), pointAt(row + 3u), pointAt(row + 4u));
  let scale = collider.slabX.w;
  return Triangle(own.corner * scale, own.first * scale, own.second * scale, own.normal);
}

// The vector to a point from the nearest point of a node's box.
fn fromBox(node: Node, point: vec3f) -> vec3f {
  return point - clamp(point, node.low, node.high);
}

// Whether the line from `start` to `start + chord` comes within `margin` of a node's box. It may say so wrongly.
fn passesNear(node: Node, start: vec3f, chord: vec3f, margin: f32) -> bool {
  let middle = start + 0.5 * chord - 0.5 * (node.low + node.high);
  let half = 0.5 * (node.high - node.low);
  let beyond = max(abs(middle) - half - 0.5 * abs(chord), vec3f());
  // The separating axes that are perpendicular to the line and to an edge of the box.
  let wide = half + margin;
  let isAside = abs(cross(middle, chord)) > wide.yzx * abs(chord.zxy) + wide.zxy * abs(chord.yzx);
  // The box's direction from the line's start, along which a ball that rests or slides is clear of most boxes.
  let away = fromBox(node, start);
  let distance = length(away);
  let isClear = distance * (distance - margin) + min(dot(away, chord), 0.0) > 0.0;
  return (dot(beyond, beyond) <= margin * margin) & !any(isAside) & !isClear;
}

// These two return the row of the first leaf from `first` on that a point or a line comes within `margin` of, or else `end`.
// Threads that each find a leaf first then take their triangles together.
fn nextLeafAt(collider: Collider, first: u32, end: u32, point: vec3f, margin: f32) -> u32 {
  var row = first;
  var found = false;
  for (var rows = 0u; !found & (row < end) & !isSpent(); row += rows) {
    let node = nodeAt(collider, row);
    let away = fromBox(node, point);
    let isNear = dot(away, away) <= margin * margin;
    found = isNear & (node.rows == LEAF_ROWS);
    rows = select(select(node.rows, NODE_ROWS, isNear), 0u, found);
  }
  return select(end, row, found);
}

fn nextLeafAlong(collider: Collider, first: u32, end: u32, start: vec3f, chord: vec3f, margin: f32) -> u32 {
  var row = first;
  var found = false;
  for (var rows = 0u; !found & (row < end) & !isSpent(); row += rows) {
    let node = nodeAt(collider, row);
    let isNear = passesNear(node, start, chord, margin);
    found = isNear & (node.rows == LEAF_ROWS);
    rows = select(select(node.rows, NODE_ROWS, isNear), 0u, found);
  }
  return select(end, row, found);
}
