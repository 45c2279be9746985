// The nearest point of a triangle.

struct Triangle {
  // The first corner, and the edges from there to the other two.
  corner: vec3f,
  first: vec3f,
  second: vec3f,
  // The unit normal, or 0 if rounding has left it no area.
  normal: vec3f,
}

fn triangleOf(a: vec3f, b: vec3f, c: vec3f) -> Triangle {
  let across = cross(b - a, c - a);
  // The scaling keeps the squares in range.
  let scaled = across * (1.0 / (dot(abs(across), vec3f(1.0)) + 1e-37));
  return Triangle(a, b - a, c - a, scaled * inverseSqrt(dot(scaled, scaled) + 1e-30));
}

struct Nearest {
  // The unit vector from the nearest point, and the distance.
  normal: vec3f,
  distance: f32,
  // The nearest point is on an edge or a corner.
  onEdge: bool,
}

fn fromEdge(offset: vec3f, edge: vec3f) -> vec3f {
  return offset - saturate(dot(offset, edge) / (dot(edge, edge) + 1e-37)) * edge;
}

fn shorter(one: vec3f, other: vec3f) -> vec3f {
  return select(other, one, dot(one, one) <= dot(other, other));
}

fn nearestOn(triangle: Triangle, point: vec3f) -> Nearest {
  let offset = point - triangle.corner;
  let third = triangle.second - triangle.first;
  let sides = triangle.normal * mat3x3f(cross(triangle.first, offset), cross(offset, triangle.second), cross(third, offset - triangle.first));
  let height = dot(offset, triangle.normal);
  let faceNormal = select(triangle.normal, -triangle.normal, height < 0.0);
  if (all(sides >= vec3f()) & any(sides > vec3f())) { return Nearest(faceNormal, abs(height), false); }
  let away = shorter(shorter(fromEdge(offset, triangle.first), fromEdge(offset, triangle.second)), fromEdge(offset - triangle.first, third));
  let distance = length(away);
  return Nearest(select(faceNormal, away / distance, distance > 1e-18), distance, true);
}
