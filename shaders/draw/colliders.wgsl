// Each collider as one instance of a grid: bent into a capsule, or spread into a floor that fades with distance.
import constants::{MAX_COLLIDERS, COLLIDER_GRID};
import package::contact::collider::{Collider, MeshView};
import package::draw::frame::frame;
import package::draw::surface::{facingSquare, gridCorner, lines};
import package::generated::shapes::meshPoint;

const PAINT = vec3f(0.2, 0.21, 0.3);
// Of the distance from the eye. It keeps a particle that lies on the surface in front of it.
const SET_BACK = 0.01;
// In camera distances.
const FLOOR_REACH = 1.2;

struct Solids {
  all: array<Collider, MAX_COLLIDERS>,
  focus: vec3f,
  // From the eye to the focus, and between the floor's lines, in m.
  distance: f32,
  spacing: f32,
}

@group(0) @binding(1) var<uniform> solids: Solids;

struct Corner {
  @builtin(position) clip: vec4f,
  @location(0) normal: vec3f,
  // On a plane: the place in grid lines, then from the focus in units of the reach. Otherwise 0.5, 0.5, 0, 0.
  @location(1) chart: vec4f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Corner {
  let collider = solids.all[instance];
  let grid = vec2f(gridCorner(index, COLLIDER_GRID)) / f32(COLLIDER_GRID);
  let view = MeshView(facingSquare(collider.direction), solids.focus, FLOOR_REACH * solids.distance, solids.spacing);
  let point = meshPoint(collider, view, grid);
  // SwiftShader never finishes a triangle that reaches beyond about 10¹⁹.
  let clip = clamp(frame.viewProjection * vec4f(point.position, 1.0), vec4f(-1e17), vec4f(1e17));
  return Corner(vec4f(clip.xy, clip.z * (1.0 - SET_BACK), clip.w), point.normal, point.grid);
}

@fragment
fn fragment(corner: Corner) -> @location(0) vec4f {
  let key = saturate(0.5 + 0.5 * dot(normalize(corner.normal), frame.keyLight));
  let isFloor = any(corner.chart.zw != vec2f());
  let shade = select(1.0, 0.1 + 0.25 * max(lines(corner.chart.x), lines(corner.chart.y)), isFloor);
  let cover = 1.0 - smoothstep(0.3, 1.0, length(corner.chart.zw));
  if (cover == 0.0) { discard; }
  return cover * vec4f(sqrt(PAINT * shade * (0.06 + key * key * key)), 1.0);
}
