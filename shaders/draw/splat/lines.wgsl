// Splats links and tethers into the count buffer as rows of dots, so that many ropes add up as a cloud's particles do.
// Pins and anchors get a round marker. One thread draws one line or marker.
import constants::LINE_WORKGROUP_SIZE;
import package::common::particle::{PositionStatus, HELD};
import package::draw::common::breakage::{breakableLinks, isIntact};
import package::draw::common::channel::{channelOf, strainOf};
import package::draw::common::frame::frame;
import package::draw::common::partition::{positions, solver, listedLinks, anchors, isInvalid};
import package::draw::splat::accumulate::{viewportOf, toViewport, hardnessOf, splatDot};

// The distance between the dots that make up a line, in radii.
const DOT_SPACING = 0.6;
// The density along a line of dots one radius apart: the integral of (1 − x²)².
const LINE_DENSITY = 16.0 / 15.0;
// The least length of a line, in radii, so that one that is far away or points at the eye is still visible.
const MIN_LENGTH = 0.25;
// A marker is brought forward by this fraction of its depth, so that the cloth around a pin does not hide it.
const DEPTH_BIAS = 0.02;

// A line of up to this many dots is always drawn in full. Longer ones share a budget.
const SHORT_DOTS = 16.0;
// Work is counted in units of this many pixels, so that the sum fits a u32.
const PIXELS_PER_UNIT = 256.0;

// A first pass with this set only adds up the work that the long lines would take.
override MEASURES = false;

// The host draws the lines in `slices` submissions, each of which takes every slices-th dot.
struct LineWork {
  total: atomic<u32>,
  // The pixels that all submissions together may visit.
  budget: f32,
  slice: f32,
  slices: f32,
}

@group(0) @binding(3) var<storage, read_write> lineWork: LineWork;

// A point's signed distances from the frustum's four sides and its near plane. They are positive inside.
fn clipDistances(clip: vec4f) -> array<f32, 5> {
  return array(clip.w + clip.x, clip.w - clip.x, clip.w + clip.y, clip.w - clip.y, clip.w - clip.z);
}

// `id` tells the line from its neighbours.
fn splatLine(id: u32, a: vec3f, b: vec3f, radius: f32, channel: f32, weight: f32) {
  let start = frame.viewProjection * vec4f(a, 1.0);
  let end = frame.viewProjection * vec4f(b, 1.0);
  var startDistances = clipDistances(start);
  var endDistances = clipDistances(end);
  // Liang–Barsky clipping: `visible` is the interval of the line, within 0 to 1, that is inside the frustum.
  var visible = vec2f(0.0, 1.0);
  for (var plane = 0u; plane < 5u; plane++) {
    if ((startDistances[plane] < 0.0) & (endDistances[plane] < 0.0)) { return; }
    let crossing = startDistances[plane] / (startDistances[plane] - endDistances[plane]);
    if (startDistances[plane] < 0.0) { visible.x = max(visible.x, crossing); }
    if (endDistances[plane] < 0.0) { visible.y = min(visible.y, crossing); }
  }
  let viewport = viewportOf();
  let first = toViewport(viewport, mix(start, end, visible.x));
  let last = toViewport(viewport, mix(start, end, visible.y));
  let lengthInRadii = max(distance(first.xy, last.xy) / radius, MIN_LENGTH);
  // Clipping an extremely long line can lose all precision, so a result far longer than the viewport is dropped.
  if ((visible.x >= visible.y) | !(lengthInRadii * radius < 2.0 * length(viewport.size))) { return; }

  let wanted = ceil(lengthInRadii / DOT_SPACING);
  if (MEASURES) {
    let side = 2.0 * radius + 1.0;
    if (wanted > SHORT_DOTS) { atomicAdd(&lineWork.total, u32(ceil(wanted * side * side / PIXELS_PER_UNIT))); }
    return;
  }
  // Past the budget a line gets fewer and brighter dots. They start at a phase of its own, so that many lines still look even.
  let affordable = wanted * lineWork.budget / (f32(atomicLoad(&lineWork.total)) * PIXELS_PER_UNIT + 1.0);
  let dots = min(wanted, max(SHORT_DOTS, floor(affordable)));
  let phase = select(0.5, f32(id * 0x9e3779b9u) * 0x1p-32f, dots < wanted);
  for (var index = phase + lineWork.slice; index < dots; index += lineWork.slices) {
    splatDot(viewport, mix(first, last, index / dots), radius, 1.0, channel, weight * lengthInRadii / (dots * LINE_DENSITY));
  }
}

fn splatLink(id: u32, a: PositionStatus, b: PositionStatus, restLength: f32) {
  if (isInvalid(a) | isInvalid(b)) { return; }
  let channel = channelOf(b.status, strainOf(a.position, b.position, restLength));
  splatLine(id, a.position, b.position, frame.lineRadius, channel, frame.weight);
}

fn splatMarker(position: vec3f, radius: f32, channel: f32, weight: f32) {
  let clip = frame.viewProjection * vec4f(position, 1.0);
  if (any(abs(clip.xyz) >= vec3f(clip.w))) { return; }
  let viewport = viewportOf();
  splatDot(viewport, toViewport(viewport, clip) * vec3f(1.0, 1.0, 1.0 + DEPTH_BIAS), radius, hardnessOf(radius), channel, weight);
}

// Joins each particle to the next, except at the end of a rope. A broken link leaves a dot, so that a lone particle shows.
@compute @workgroup_size(LINE_WORKGROUP_SIZE)
fn ropes(@builtin(global_invocation_id) thread: vec3u) {
  let next = thread.x + 1u;
  if ((next < arrayLength(&positions)) & (next % solver.cloth.columns != 0u)) {
    let holds = isIntact(32u * thread.x);
    splatLink(thread.x, positions[select(next, thread.x, holds)], positions[next], select(0.0, solver.groups[0].restLength, holds));
  }
}

// Draws the links that a body lists one by one.
@compute @workgroup_size(LINE_WORKGROUP_SIZE)
fn links(@builtin(global_invocation_id) thread: vec3u) {
  if (thread.x >= arrayLength(&listedLinks)) { return; }
  let link = listedLinks[thread.x];
  let restLength = solver.groups[link.group].restLength;
  splatLink(thread.x, positions[link.a], positions[link.b], select(restLength, link.startLength, restLength < 0.0));
}

@compute @workgroup_size(LINE_WORKGROUP_SIZE)
fn tornLinks(@builtin(global_invocation_id) thread: vec3u) {
  if (thread.x >= arrayLength(&breakableLinks)) { return; }
  let link = breakableLinks[thread.x];
  if (!isIntact(link.paths.x)) { return; }
  let restLength = solver.groups[link.group].restLength;
  splatLink(thread.x, positions[link.a], positions[link.b], select(restLength, link.startLength, restLength < 0.0));
}

@compute @workgroup_size(LINE_WORKGROUP_SIZE)
fn pins(@builtin(global_invocation_id) thread: vec3u) {
  if (thread.x >= arrayLength(&positions)) { return; }
  let particle = positions[thread.x];
  if ((particle.status & HELD) != 0u) {
    splatMarker(particle.position, 1.4 * frame.lineRadius + 1.5, channelOf(particle.status, 0.0), 2.0 * frame.weight);
  }
}

@compute @workgroup_size(LINE_WORKGROUP_SIZE)
fn tethers(@builtin(global_invocation_id) thread: vec3u) {
  if (thread.x >= arrayLength(&positions)) { return; }
  let particle = positions[thread.x];
  if (isInvalid(particle)) { return; }
  let anchor = anchors[thread.x].position;
  let channel = channelOf(particle.status, 0.0);
  splatLine(thread.x, anchor, particle.position, max(0.4 * frame.lineRadius, 1.2), channel, 0.25 * frame.weight);
  if (!MEASURES && lineWork.slice == 0.0) { splatMarker(anchor, frame.lineRadius, channel, frame.weight); }
}
