// What lies within all three of the collider's slabs about `origin`.
import package::contact::collider::{Collider, MeshView, MeshPoint, NO_GRID};

fn axesOf(collider: Collider) -> mat3x3f {
  return mat3x3f(collider.slabX.xyz, collider.slabY.xyz, collider.slabZ.xyz);
}

fn halfSizeOf(collider: Collider) -> vec3f {
  return vec3f(collider.slabX.w, collider.slabY.w, collider.slabZ.w);
}

fn signedDistance(collider: Collider, position: vec3f) -> vec4f {
  let local = (position - collider.origin) * axesOf(collider);
  let beyond = abs(local) - halfSizeOf(collider);
  let greatest = max(max(beyond.x, beyond.y), beyond.z);
  // Inside, the nearest face is the way out, and of two the later axis. Outside, the scaling keeps the squares in range.
  let nearest = vec3<bool>((beyond.x > beyond.y) & (beyond.x > beyond.z), (beyond.y >= beyond.x) & (beyond.y > beyond.z), beyond.z == greatest);
  let outward = select(select(vec3f(), max(beyond, vec3f()) / max(greatest, 1e-30), greatest > 1e-30), vec3f(1.0), nearest);
  let factor = length(outward);
  let normal = axesOf(collider) * select(outward, -outward, local < vec3f());
  return vec4f(normal / factor, greatest * factor);
}

// The rows run from the bottom's middle over the sides to the top's, and the columns around. Each edge is passed twice,
// once for the normal of each face, and the quads in between have no area.
fn meshPoint(collider: Collider, view: MeshView, uv: vec2f) -> MeshPoint {
  let row = min(u32(8.0 * uv.x), 5u);
  let column = min(u32(8.0 * uv.y), 7u);
  let side = column / 2u;
  let outward = select(1.0, -1.0, side >= 2u) * select(vec2f(1.0, 0.0), vec2f(0.0, 1.0), side % 2u == 1u);
  let corner = outward + (2.0 * f32(column % 2u) - 1.0) * vec2f(-outward.y, outward.x);
  let height = select(-1.0, 1.0, row >= 3u);
  let local = vec3f(select(corner, vec2f(), row % 5u == 0u), height) * halfSizeOf(collider);
  let normal = select(vec3f(0.0, 0.0, height), vec3f(outward, 0.0), row / 2u == 1u);
  return MeshPoint(collider.origin + axesOf(collider) * local, axesOf(collider) * normal, NO_GRID);
}
