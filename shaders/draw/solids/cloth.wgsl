// Draws a cloth or a mesh as a two-sided surface.
import package::common::particle::PositionStatus;
import package::draw::common::breakage::isIntact;
import package::draw::common::channel::{channelOf, isPlain, strainOf};
import package::draw::common::frame::frame;
import package::draw::common::partition::{positions, solver, isInvalid};
import package::draw::solids::albedo::albedoOf;

// The squares along the longer side of a faint checkerboard, which shows how the cloth folds and stretches.
const CHECKER_SQUARES = 16.0;
// The linear colour of white thread.
const UNDYED = vec3f(0.82, 0.8, 0.74);
// How far the cloth is moved toward the eye, in half widths of the Möbius strip. Otherwise the wire on the strip's
// edge, which is drawn but does not collide, would show through it.
const DEPTH_BIAS = 0.14;
// The most triangles around a mesh's vertex that its normal is taken from.
const MAX_FAN = 16u;

struct VertexOutput {
  @builtin(position) clip: vec4f,
  @location(0) toEye: vec3f,
  @location(1) normal: vec3f,
  @location(2) albedo: vec3f,
  // The texture coordinates, in squares of the checkerboard.
  @location(3) uv: vec2f,
  // It is above 0 in a triangle that has an invalid particle.
  @location(4) invalid: f32,
  // It is 1 where the colour shows no quantity, and the cloth is woven from that colour and white.
  @location(5) woven: f32,
}

// A triangle of a mesh. Side i leads from corner i to the next.
struct Triangle {
  uvs: array<vec2f, 3>,
  corners: array<u32, 3>,
  sideAddresses: array<u32, 3>,
  // In m. It is 0 for the diagonal of a quad, which is no stretch link.
  restLengths: array<f32, 3>,
}

// The triangles around the particle in slot i are in `fans`, from `firstInFan[i]` to before `firstInFan[i + 1]`.
@group(1) @binding(8) var<storage, read> triangles: array<Triangle>;
@group(1) @binding(9) var<storage, read> firstInFan: array<u32>;
@group(1) @binding(10) var<storage, read> fans: array<u32>;

fn largerInSize(one: f32, other: f32) -> f32 {
  return select(one, other, abs(other) > abs(one));
}

fn outputOf(particle: PositionStatus, normal: vec3f, strain: f32, uv: vec2f) -> VertexOutput {
  let toEye = frame.eye - particle.position;
  let biased = particle.position + min(DEPTH_BIAS * frame.stripHalfWidth / length(toEye), 0.5) * toEye;
  return VertexOutput(
    frame.viewProjection * vec4f(biased, 1.0),
    toEye,
    normal * inverseSqrt(dot(normal, normal) + 1e-36),
    albedoOf(channelOf(particle.status, strain)),
    uv,
    f32(isInvalid(particle)),
    f32(isPlain()),
  );
}

// Returns the central-difference tangent along a row (axis 0) or a column, and in w the strain of the more strained of
// its two links. The particle is at `index` of the `count` in that line, whose slots are `stride` apart.
fn tangentAndStrain(slot: u32, axis: u32, stride: u32, index: u32, count: u32) -> vec4f {
  let restLength = solver.groups[axis].restLength;
  let hasBefore = (index > 0u) && isIntact(32u * (slot - stride) + axis);
  let hasAfter = (index + 1u < count) && isIntact(32u * slot + axis);
  let own = positions[slot].position;
  let before = positions[slot - select(0u, stride, hasBefore)].position;
  let after = positions[slot + select(0u, stride, hasAfter)].position;
  let strainBefore = select(0.0, strainOf(before, own, restLength), hasBefore);
  let strainAfter = select(0.0, strainOf(own, after, restLength), hasAfter);
  return vec4f(after - before, largerInSize(strainBefore, strainAfter));
}

// `grid` is the particle's column and row.
fn gridOutput(grid: vec2u) -> VertexOutput {
  let size = vec2u(solver.cloth.columns, solver.cloth.rows);
  let slot = grid.y * size.x + grid.x;
  let across = tangentAndStrain(slot, 0u, 1u, grid.x, size.x);
  let down = tangentAndStrain(slot, 1u, size.x, grid.y, size.y);
  let sides = vec2f(size - 1u) * vec2f(solver.groups[0].restLength, solver.groups[1].restLength);
  let squares = max(round(CHECKER_SQUARES * sides / (max(sides.x, sides.y) + 1e-30)), vec2f(1.0));
  return outputOf(positions[slot], cross(across.xyz, down.xyz), largerInSize(across.w, down.w), squares * vec2f(grid) / vec2f(size - 1u));
}

// Each instance is the triangle strip between one row of particles and the next.
@vertex
fn sheet(@builtin(vertex_index) index: u32, @builtin(instance_index) row: u32) -> VertexOutput {
  return gridOutput(vec2u(index / 2u, row + index % 2u));
}

// The same as a list of triangles, two to a face. One that has lost an edge collapses to a point.
@vertex
fn tornSheet(@builtin(vertex_index) index: u32, @builtin(instance_index) row: u32) -> VertexOutput {
  let columns = solver.cloth.columns;
  let topLeft = vec2u(index / 6u, row);
  let slot = row * columns + topLeft.x;
  let isUpper = index % 6u >= 3u;
  let acrossOwner = select(slot + columns, slot, isUpper);
  let downOwner = select(slot, slot + 1u, isUpper);
  if (!isIntact(32u * acrossOwner) | !isIntact(32u * downOwner + 1u)) { return VertexOutput(); }
  // Bit i of each mask is the column or the row of the face's vertex i.
  return gridOutput(topLeft + ((vec2u(0x34u, 0x16u) >> vec2u(index % 6u)) & vec2u(1u)));
}

fn isWhole(at: u32) -> bool {
  let sides = &triangles[at].sideAddresses;
  return isIntact((*sides)[0]) & isIntact((*sides)[1]) & isIntact((*sides)[2]);
}

// Returns twice a triangle's area along its normal, and in w the strain of its most strained edge.
fn areaAndStrain(at: u32) -> vec4f {
  let triangle = &triangles[at];
  let a = positions[(*triangle).corners[0]].position;
  let b = positions[(*triangle).corners[1]].position;
  let c = positions[(*triangle).corners[2]].position;
  let rest = vec3f((*triangle).restLengths[0], (*triangle).restLengths[1], (*triangle).restLengths[2]);
  let strains = select(vec3f(), vec3f(strainOf(a, b, rest.x), strainOf(b, c, rest.y), strainOf(c, a, rest.z)), rest > vec3f());
  return vec4f(cross(b - a, c - a), largerInSize(largerInSize(strains.x, strains.y), strains.z));
}

// A mesh, as a list of triangles. A corner's normal is the mean of those around it, each turned to this triangle's side,
// so the faces need not be wound alike.
@vertex
fn mesh(@builtin(vertex_index) index: u32) -> VertexOutput {
  let at = index / 3u;
  if (!isWhole(at)) { return VertexOutput(); }
  let slot = triangles[at].corners[index % 3u];
  let own = areaAndStrain(at);
  var normal = vec3f();
  var strain = 0.0;
  let first = firstInFan[slot];
  let count = firstInFan[slot + 1u] - first;
  for (var entry = 0u; entry < count; entry += (count + MAX_FAN - 1u) / MAX_FAN) {
    let neighbour = fans[first + entry];
    let other = select(vec4f(), areaAndStrain(neighbour), isWhole(neighbour));
    normal += select(other.xyz, -other.xyz, dot(other.xyz, own.xyz) < 0.0);
    strain = largerInSize(strain, other.w);
  }
  return outputOf(positions[slot], normal, strain, CHECKER_SQUARES * triangles[at].uvs[index % 3u]);
}

@fragment
fn fragment(input: VertexOutput) -> @location(0) vec4f {
  let wave = (abs(fract(0.5 * input.uv + 0.25) - 0.5) - 0.25) / max(fwidth(input.uv), vec2f(1e-5));
  let edges = clamp(4.0 * wave, vec2f(-1.0), vec2f(1.0));
  if (input.invalid > 0.0) { discard; }
  let toEye = normalize(input.toEye);
  let normal = faceForward(input.normal, -toEye, input.normal) * inverseSqrt(dot(input.normal, input.normal) + 1e-12);
  let facing = dot(normal, toEye);
  let key = dot(normal, frame.keyLight);
  // The cloth is translucent, so a key light behind it still counts for 30%.
  let diffuse = 0.1 + 0.7 * max(key, -0.3 * key) + 0.75 * facing * facing * facing;
  let specular = 0.12 * pow(saturate(dot(normal, normalize(frame.keyLight + toEye))), 24.0);
  // In gingham, stripes of the warp and of the weft each dye half of the threads.
  let dyed = 0.5 + 0.25 * (edges.x + edges.y);
  let gingham = mix(UNDYED, input.albedo, dyed * (1.4 - 0.4 * dyed));
  let albedo = mix(input.albedo * (0.91 + 0.09 * edges.x * edges.y), gingham, input.woven);
  return vec4f(sqrt(saturate(albedo * diffuse + specular)), 1.0);
}
