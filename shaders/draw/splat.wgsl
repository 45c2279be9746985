// Counts particles per pixel and colour.
import constants::{WORKGROUP_SIZE, ITEMS_PER_WORKGROUP};
import package::common::arithmetic::nearestInteger;
import package::draw::canvas::{canvasOf, onCanvas, deposit, hardnessOf, paintDot};
import package::draw::channel::channelOf;
import package::draw::frame::frame;
import package::common::particle::{PositionStatus, INVALID, FATE_BITS};

// Few particles are drawn as soft dots, many as single pixels.
override DOTS = false;

@group(1) @binding(0) var<storage, read> positions: array<PositionStatus>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let viewProjection = frame.viewProjection;
  let canvas = canvasOf();
  let hardness = hardnessOf(frame.dotRadius);
  let weight = frame.weight;
  // Leaves out the outermost pixel, so that no order of rounding can carry a particle past the last one.
  let bounds = vec3f(1.0 - 2.0 / canvas.size, 1.0);
  let first = i32(group.x * ITEMS_PER_WORKGROUP + lane);
  let count = i32(arrayLength(&positions));

  // A constant bound spares the loop the guard that compilers add against running for ever.
  for (var round = 0; round < i32(ITEMS_PER_WORKGROUP / WORKGROUP_SIZE); round++) {
    let slot = first + round * i32(WORKGROUP_SIZE);
    if (slot >= count) { break; }
    let place = positions[slot];
    let clip = viewProjection * vec4f(place.position, 1.0);
    let inView = all(abs(clip.xyz) < bounds * clip.w);
    if (!inView | ((place.status & FATE_BITS) == INVALID)) { continue; }
    let centre = onCanvas(canvas, clip);
    let channel = channelOf(place.status, 0.0);

    if (DOTS) {
      paintDot(canvas, centre, frame.dotRadius, hardness, channel, weight);
    } else {
      let within = centre.xy - 0.5;
      deposit(canvas, vec2i(nearestInteger(within.x), nearestInteger(within.y)), centre.z, channel, weight);
    }
  }
}
