// Everything within `radius` of the segment from `origin` to `origin + direction`. A sphere has a segment of zero length.
import package::common::angles::unitCircle;
import package::contact::collider::{Collider, MeshView, MeshPoint, NO_GRID};

fn signedDistance(collider: Collider, position: vec3f) -> vec4f {
  let offset = position - collider.origin;
  let along = dot(offset, collider.direction);
  let fromAxis = offset - saturate(along / (dot(collider.direction, collider.direction) + 1e-30)) * collider.direction;
  let distance = length(fromAxis);
  // A point on the axis has no nearest direction, so it leaves upward.
  return vec4f(select(vec3f(0.0, 0.0, 1.0), fromAxis / (distance + 1e-30), distance > 1e-18), distance - collider.radius);
}

// A sphere, whose row of quads at the equator is stretched along the axis.
fn meshPoint(collider: Collider, view: MeshView, uv: vec2f) -> MeshPoint {
  let latitude = unitCircle(0.5 * uv.x - 0.25);
  let axis = cross(view.tangents[0], view.tangents[1]);
  let normal = latitude.x * (view.tangents * unitCircle(uv.y)) + latitude.y * axis;
  return MeshPoint(collider.origin + step(0.5, uv.x) * collider.direction + collider.radius * normal, normal, NO_GRID);
}
