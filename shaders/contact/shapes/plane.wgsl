// The half-space behind the plane through `origin` whose unit normal is `direction`.
import package::contact::collider::{Collider, MeshView, MeshPoint};

fn signedDistance(collider: Collider, position: vec3f) -> vec4f {
  return vec4f(collider.direction, dot(position - collider.origin, collider.direction));
}

fn meshPoint(collider: Collider, view: MeshView, uv: vec2f) -> MeshPoint {
  let fromFocus = 2.0 * uv - 1.0;
  let inPlane = (view.focus - collider.origin) * view.tangents + view.extent * fromFocus;
  let normal = cross(view.tangents[0], view.tangents[1]);
  return MeshPoint(collider.origin + view.tangents * inPlane, normal, vec4f(inPlane / view.lineSpacing, fromFocus));
}
