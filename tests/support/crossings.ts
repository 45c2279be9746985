import { vec3d } from 'wgpu-matrix';

/** Six times the signed volume of a tetrahedron. */
const volume = (a, b, c, d) => vec3d.dot(vec3d.cross(vec3d.sub(b, a), vec3d.sub(c, a)), vec3d.sub(d, a));

function pierces([p, q], [a, b, c]) {
  const sides = [volume(p, q, a, b), volume(p, q, b, c), volume(p, q, c, a)];
  return volume(a, b, c, p) * volume(a, b, c, q) < 0 && sides.every((side) => side * sides[0] > 0);
}

/** How many of a cloth's edges pass through one of its faces that is not beside them. */
export function selfCrossings(position, { columns, rows }, spacing) {
  const at = (id) => [...position.subarray(3 * id, 3 * id + 3)];
  const corners = Array.from({ length: columns * (rows - 1) }, (_, id) => id).filter(
    (id) => id % columns < columns - 1,
  );
  const points = Array.from({ length: columns * rows }, (_, id) => at(id));
  let crossings = 0;
  for (const one of corners)
    for (const other of corners) {
      if (
        Math.abs(points[one][0] - points[other][0]) > 3 * spacing ||
        vec3d.distance(points[one], points[other]) > 3 * spacing
      )
        continue;
      const apart = Math.max(
        Math.abs((one % columns) - (other % columns)),
        Math.abs(Math.floor(one / columns) - Math.floor(other / columns)),
      );
      if (apart <= 2) continue;
      for (const edge of [
        [0, 1],
        [0, columns],
      ])
        for (const face of [
          [0, 1, columns],
          [1, columns + 1, columns],
        ])
          crossings += Number(
            pierces(
              edge.map((step) => points[one + step]),
              face.map((step) => points[other + step]),
            ),
          );
    }
  return crossings;
}
