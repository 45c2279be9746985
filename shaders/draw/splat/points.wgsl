// Splats a partition's particles into the count buffer.
import constants::{WORKGROUP_SIZE, ITEMS_PER_WORKGROUP};
import package::common::arithmetic::nearestInteger;
import package::draw::common::channel::channelOf;
import package::draw::common::frame::frame;
import package::draw::common::partition::{positions, isInvalid};
import package::draw::splat::accumulate::{viewportOf, toViewport, splatPixel, hardnessOf, splatDot};

// Few particles are drawn as soft dots, many as single pixels.
override DOTS = false;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let viewProjection = frame.viewProjection;
  let viewport = viewportOf();
  let hardness = hardnessOf(frame.dotRadius);
  let weight = frame.weight;
  // Culling leaves out the outermost pixels, so that rounding cannot put a particle outside the buffer.
  let bounds = vec3f(1.0 - 2.0 / viewport.size, 1.0);
  let first = i32(group.x * ITEMS_PER_WORKGROUP + lane);
  let count = i32(arrayLength(&positions));

  // With a constant bound, the compiler need not add its guard against infinite loops.
  for (var iteration = 0; iteration < i32(ITEMS_PER_WORKGROUP / WORKGROUP_SIZE); iteration++) {
    let slot = first + iteration * i32(WORKGROUP_SIZE);
    if (slot >= count) { break; }
    let particle = positions[slot];
    let clip = viewProjection * vec4f(particle.position, 1.0);
    let inView = all(abs(clip.xyz) < bounds * clip.w);
    if (!inView | isInvalid(particle)) { continue; }
    let centre = toViewport(viewport, clip);
    let channel = channelOf(particle.status, 0.0);

    if (DOTS) {
      splatDot(viewport, centre, frame.dotRadius, hardness, channel, weight);
    } else {
      let texel = centre.xy - 0.5;
      splatPixel(viewport, vec2i(nearestInteger(texel.x), nearestInteger(texel.y)), centre.z, channel, weight);
    }
  }
}
