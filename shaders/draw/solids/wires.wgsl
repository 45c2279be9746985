// Draws a small body's links and particles as opaque wires and beads, which stay bright beside a dense cloud.
import package::common::particle::PositionStatus;
import package::draw::common::breakage::{breakableLinks, isIntact};
import package::draw::common::channel::{channelOf, strainOf};
import package::draw::common::frame::frame;
import package::draw::common::partition::{positions, solver, listedLinks, isInvalid};
import package::draw::solids::albedo::albedoOf;

// The radii of a wire and a bead, in cells, so that they scale with the picture.
const WIRE_RADIUS = 0.11;
const BEAD_RADIUS = 0.32;

struct VertexOutput {
  @builtin(position) clip: vec4f,
  // From the middle of a wire or a bead, in radii.
  @location(0) offset: vec2f,
  @location(1) @interpolate(flat) albedo: vec3f,
}

// `direction` is in radii, with y up. The quad of an invalid particle collapses to a point.
fn corner(particle: PositionStatus, direction: vec2f, radius: f32) -> vec4f {
  let clip = frame.viewProjection * vec4f(particle.position, 1.0);
  let shift = direction * (2.0 * max(radius * f32(frame.cellSize), 1.0) * clip.w) / vec2f(frame.size);
  return select(clip + vec4f(shift, 0.0, 0.0), vec4f(), isInvalid(particle));
}

fn wire(index: u32, a: PositionStatus, b: PositionStatus, restLength: f32) -> VertexOutput {
  let one = frame.viewProjection * vec4f(a.position, 1.0);
  let other = frame.viewProjection * vec4f(b.position, 1.0);
  let along = normalize((other.xy * one.w - one.xy * other.w) * vec2f(frame.size) + vec2f(1e-18));
  let side = 2.0 * f32(index % 2u) - 1.0;
  var end = a;
  if (index >= 2u) { end = b; }
  let clip = select(corner(end, side * vec2f(-along.y, along.x), WIRE_RADIUS), vec4f(), isInvalid(a) | isInvalid(b));
  return VertexOutput(clip, vec2f(0.7 * side, 0.0), albedoOf(channelOf(b.status, strainOf(a.position, b.position, restLength))));
}

@vertex
fn ropes(@builtin(vertex_index) index: u32, @builtin(instance_index) slot: u32) -> VertexOutput {
  // A rope's last particle, like one before a break, is joined to itself, which draws nothing.
  let next = slot + u32((slot + 1u < arrayLength(&positions)) & ((slot + 1u) % solver.cloth.columns != 0u) & isIntact(32u * slot));
  return wire(index, positions[slot], positions[next], solver.groups[0].restLength);
}

@vertex
fn links(@builtin(vertex_index) index: u32, @builtin(instance_index) at: u32) -> VertexOutput {
  let link = listedLinks[at];
  let restLength = solver.groups[link.group].restLength;
  return wire(index, positions[link.a], positions[link.b], select(restLength, link.startLength, restLength < 0.0));
}

@vertex
fn tornLinks(@builtin(vertex_index) index: u32, @builtin(instance_index) at: u32) -> VertexOutput {
  let link = breakableLinks[at];
  let restLength = solver.groups[link.group].restLength;
  let other = select(link.a, link.b, isIntact(link.paths.x));
  return wire(index, positions[link.a], positions[other], select(restLength, link.startLength, restLength < 0.0));
}

@vertex
fn beads(@builtin(vertex_index) index: u32, @builtin(instance_index) slot: u32) -> VertexOutput {
  let offset = 2.0 * vec2f(vec2u(index % 2u, index / 2u)) - 1.0;
  return VertexOutput(corner(positions[slot], offset, BEAD_RADIUS), offset, albedoOf(channelOf(positions[slot].status, 0.0)));
}

@fragment
fn fragment(input: VertexOutput) -> @location(0) vec4f {
  let outward = dot(input.offset, input.offset);
  if (outward > 1.0) { discard; }
  return vec4f(sqrt(mix(input.albedo, vec3f(1.0), 0.15) * (1.0 - 0.5 * outward)), 1.0);
}
