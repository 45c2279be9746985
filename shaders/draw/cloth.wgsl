// A cloth as a surface lit from both sides. Each instance is the strip of triangles below one row.
import package::draw::body::{positions, solver, isLost};
import package::draw::channel::{channelOf, strainOf};
import package::draw::frame::frame;
import package::draw::paint::paintOf;

// Along the longer side. They show how the cloth folds and stretches.
const CHECKS = 16.0;
// Toward the eye, in the strip's half widths. It covers the wire, which is drawn on the edge but is not solid.
const LIFT = 0.09;

struct Corner {
  @builtin(position) clip: vec4f,
  @location(0) toEye: vec3f,
  @location(1) normal: vec3f,
  @location(2) paint: vec3f,
  // In checks, and above 0 beside a particle that has turned invalid.
  @location(3) chart: vec3f,
}

// The tangent from the neighbour before to the one after, and in w the mean strain of the three nearest links.
// Fewer would show the solver's tiles, since a rigid cloth gives most in the links that are solved first.
fn alongThread(slot: u32, stride: u32, at: u32, count: u32, restLength: f32) -> vec4f {
  let links = min(3u, count - 1u);
  let first = min(max(at, 1u) - 1u, count - 1u - links);
  var points: array<vec3f, 4>;
  for (var each = 0u; each < 4u; each++) {
    points[each] = positions[slot + (first + min(each, links) - at) * stride].position;
  }
  var strain = 0.0;
  for (var each = 0u; each < 3u; each++) {
    strain += select(0.0, strainOf(points[each], points[each + 1u], restLength), each < links);
  }
  return vec4f(points[min(at + 1u, count - 1u) - first] - points[max(at, 1u) - 1u - first], strain / f32(links));
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) strip: u32) -> Corner {
  let size = vec2u(solver.cloth.columns, solver.cloth.rows);
  let grid = vec2u(index / 2u, strip + index % 2u);
  let slot = grid.y * size.x + grid.x;
  let place = positions[slot];
  let spacing = vec2f(solver.groups[0].restLength, solver.groups[1].restLength);
  let across = alongThread(slot, 1u, grid.x, size.x, spacing.x);
  let down = alongThread(slot, size.x, grid.y, size.y, spacing.y);
  let normal = cross(across.xyz, down.xyz);
  let sides = vec2f(size - 1u) * spacing;
  let checks = max(round(CHECKS * sides / (max(sides.x, sides.y) + 1e-30)), vec2f(1.0));
  let toEye = frame.eye - place.position;
  let lifted = place.position + min(LIFT * frame.stripHalfWidth / length(toEye), 0.5) * toEye;
  return Corner(
    frame.viewProjection * vec4f(lifted, 1.0),
    toEye,
    normal * inverseSqrt(dot(normal, normal) + 1e-36),
    paintOf(channelOf(place.status, select(across.w, down.w, abs(down.w) > abs(across.w)))),
    vec3f(checks * vec2f(grid) / vec2f(size - 1u), f32(isLost(place))),
  );
}

@fragment
fn fragment(corner: Corner) -> @location(0) vec4f {
  let wave = (abs(fract(0.5 * corner.chart.xy + 0.25) - 0.5) - 0.25) / max(fwidth(corner.chart.xy), vec2f(1e-5));
  let edges = clamp(4.0 * wave, vec2f(-1.0), vec2f(1.0));
  if (corner.chart.z > 0.0) { discard; }
  let toEye = normalize(corner.toEye);
  let normal = faceForward(corner.normal, -toEye, corner.normal) * inverseSqrt(dot(corner.normal, corner.normal) + 1e-12);
  let facing = dot(normal, toEye);
  let key = dot(normal, frame.keyLight);
  // Some of the light comes through from behind.
  let light = 0.1 + 0.7 * max(key, -0.3 * key) + 0.75 * facing * facing * facing;
  let sheen = 0.12 * pow(saturate(dot(normal, normalize(frame.keyLight + toEye))), 24.0);
  return vec4f(sqrt(saturate(corner.paint * (light * (0.91 + 0.09 * edges.x * edges.y)) + sheen)), 1.0);
}
