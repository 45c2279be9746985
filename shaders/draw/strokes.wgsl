// Counts lines per pixel and colour, so that a swarm of ropes glows as a cloud does. One thread takes one line.
import constants::STROKE_WORKGROUP_SIZE;
import package::draw::body::{positions, solver, listedLinks, anchors, isLost};
import package::draw::canvas::{canvasOf, onCanvas, hardnessOf, paintDot};
import package::draw::channel::{channelOf, strainOf};
import package::draw::frame::frame;
import package::common::particle::{PositionStatus, HELD};

// Between the dots that make up a line, in radii.
const DOT_SPACING = 0.6;
// The density along a line of dots one radius apart: the integral of (1 − x²)².
const LINE_DENSITY = 16.0 / 15.0;
// In radii. A line that points at the eye, or is far off, still shows.
const SHORTEST_LINE = 0.25;
// Of the distance from the eye. It lifts a pin out of the cloth around it.
const LIFT = 0.02;

// How far inside each side of the view, and its near plane, a point is.
fn margins(clip: vec4f) -> array<f32, 5> {
  return array(clip.w + clip.x, clip.w - clip.x, clip.w + clip.y, clip.w - clip.y, clip.w - clip.z);
}

fn paintLine(one: vec3f, other: vec3f, radius: f32, channel: f32, weight: f32) {
  let start = frame.viewProjection * vec4f(one, 1.0);
  let end = frame.viewProjection * vec4f(other, 1.0);
  var before = margins(start);
  var after = margins(end);
  var shown = vec2f(0.0, 1.0);
  for (var side = 0u; side < 5u; side++) {
    if ((before[side] < 0.0) & (after[side] < 0.0)) { return; }
    let crossing = before[side] / (before[side] - after[side]);
    if (before[side] < 0.0) { shown.x = max(shown.x, crossing); }
    if (after[side] < 0.0) { shown.y = min(shown.y, crossing); }
  }
  let canvas = canvasOf();
  let first = onCanvas(canvas, mix(start, end, shown.x));
  let last = onCanvas(canvas, mix(start, end, shown.y));
  let radii = max(distance(first.xy, last.xy) / radius, SHORTEST_LINE);
  // Clipping a line of astronomical length can lose every digit.
  if ((shown.x >= shown.y) | !(radii * radius < 2.0 * length(canvas.size))) { return; }

  let dots = ceil(radii / DOT_SPACING);
  for (var at = 0.5; at < dots; at += 1.0) {
    paintDot(canvas, mix(first, last, at / dots), radius, 1.0, channel, weight * radii / (dots * LINE_DENSITY));
  }
}

fn paintLink(one: PositionStatus, other: PositionStatus, restLength: f32) {
  if (isLost(one) | isLost(other)) { return; }
  let channel = channelOf(other.status, strainOf(one.position, other.position, restLength));
  paintLine(one.position, other.position, frame.lineRadius, channel, frame.weight);
}

fn paintBead(position: vec3f, radius: f32, channel: f32, weight: f32) {
  let clip = frame.viewProjection * vec4f(position, 1.0);
  if (any(abs(clip.xyz) >= vec3f(clip.w))) { return; }
  let canvas = canvasOf();
  paintDot(canvas, onCanvas(canvas, clip) * vec3f(1.0, 1.0, 1.0 + LIFT), radius, hardnessOf(radius), channel, weight);
}

@compute @workgroup_size(STROKE_WORKGROUP_SIZE)
fn ropes(@builtin(global_invocation_id) thread: vec3u) {
  let next = thread.x + 1u;
  if ((next < arrayLength(&positions)) & (next % solver.cloth.columns != 0u)) {
    paintLink(positions[thread.x], positions[next], solver.groups[0].restLength);
  }
}

@compute @workgroup_size(STROKE_WORKGROUP_SIZE)
fn listed(@builtin(global_invocation_id) thread: vec3u) {
  if (thread.x >= arrayLength(&listedLinks)) { return; }
  let link = listedLinks[thread.x];
  let restLength = solver.groups[link.group].restLength;
  paintLink(positions[link.a], positions[link.b], select(restLength, link.startLength, restLength < 0.0));
}

@compute @workgroup_size(STROKE_WORKGROUP_SIZE)
fn pins(@builtin(global_invocation_id) thread: vec3u) {
  if (thread.x >= arrayLength(&positions)) { return; }
  let place = positions[thread.x];
  if ((place.status & HELD) != 0u) {
    paintBead(place.position, 1.4 * frame.lineRadius + 1.5, channelOf(place.status, 0.0), 2.0 * frame.weight);
  }
}

@compute @workgroup_size(STROKE_WORKGROUP_SIZE)
fn tethers(@builtin(global_invocation_id) thread: vec3u) {
  if (thread.x >= arrayLength(&positions)) { return; }
  let place = positions[thread.x];
  if (isLost(place)) { return; }
  let anchor = anchors[thread.x].position;
  let channel = channelOf(place.status, 0.0);
  paintLine(anchor, place.position, max(0.4 * frame.lineRadius, 1.2), channel, 0.25 * frame.weight);
  paintBead(anchor, frame.lineRadius, channel,  frame.weight);
}
