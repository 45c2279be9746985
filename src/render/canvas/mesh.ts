import { cached } from '../../core/cache.ts';
import { Vec3 } from '../../cpu/common/vector.ts';
import type { Geometry } from '../../scene/colliders/definition.ts';
import { cornersOf } from '../../scene/colliders/mesh-corners.ts';
import type { MeshShape } from '../../scene/colliders/mesh-shape.ts';
import type { Drawable, Project } from './solids.ts';

/** A canvas fills about this many triangles in a frame's time. */
const MAX_TRIANGLES = 4000;

/** Merges the corners within each cell of a grid, and drops the triangles that collapse or repeat (vertex clustering). */
function clustered(corners: Float32Array, cell: number): Vec3[][] {
  const clusters = new Map<string, { sum: Vec3; count: number; id: number }>();
  const triangles = new Map<string, { sum: Vec3; count: number }[]>();
  for (let first = 0; first < corners.length / 3; first += 3) {
    const members = [0, 1, 2].map((corner) => {
      const point = new Vec3().load(corners, first + corner);
      const key = [point.x, point.y, point.z].map((value) => Math.round(value / cell)).join();
      const cluster = clusters.get(key) ?? { sum: new Vec3(), count: 0, id: clusters.size };
      clusters.set(key, cluster);
      cluster.sum.add(point);
      cluster.count++;
      return cluster;
    });
    const ids = new Set(members.map(({ id }) => id).toSorted((a, b) => a - b));
    if (ids.size === 3) triangles.set([...ids].join(), members);
  }
  return Array.from(triangles.values(), (members) =>
    members.map(({ sum, count }) => new Vec3().add(sum, 1 / count)),
  );
}

function trianglesToDraw(mesh: MeshShape): Vec3[][] {
  const corners = cornersOf(mesh);
  let cell = mesh.radius / (mesh.triangleCount > MAX_TRIANGLES ? 32 : 2 ** 20);
  let triangles = clustered(corners, cell);
  while (triangles.length > MAX_TRIANGLES) triangles = clustered(corners, (cell *= 1.4));
  return triangles;
}

/** A mesh's triangles, each at the depth of its farthest corner, so that it hides nothing on top of it. */
export function meshDrawables(
  context: CanvasRenderingContext2D,
  { origin, slabs, mesh }: Geometry,
  project: Project,
): Drawable[] {
  const [x, y, z] = slabs!.map(([a, b, c]) => new Vec3(a, b, c).scale(slabs![0]![3]));
  return cached(mesh!, 'drawn triangles', () => trianglesToDraw(mesh!)).flatMap((own) => {
    const corners = own.map((corner) =>
      new Vec3(...origin).add(x!, corner.x).add(y!, corner.y).add(z!, corner.z),
    );
    const points = corners.map(project);
    if (points.some(({ depth }) => depth <= 0)) return [];
    const [a, b, c] = points as [(typeof points)[0], (typeof points)[0], (typeof points)[0]];
    const normal = corners[1]!.add(corners[0]!, -1).cross(corners[2]!.add(corners[0]!, -1));
    const facing = Math.sign((b.y - a.y) * (c.x - a.x) - (b.x - a.x) * (c.y - a.y));
    const light = (facing * (0.3 * normal.x + 0.2 * normal.y + 0.93 * normal.z)) / normal.length() || 0;
    const draw = (): void => {
      context.globalCompositeOperation = 'source-over';
      // The outline closes the cracks between neighbours.
      context.fillStyle = context.strokeStyle = `hsl(232 17% ${Math.round(28 + 16 * light)}%)`;
      context.lineWidth = 1;
      context.lineJoin = 'bevel';
      context.beginPath();
      for (const point of points) context.lineTo(point.x, point.y);
      context.closePath();
      context.fill();
      context.stroke();
    };
    return [{ depth: Math.max(a.depth, b.depth, c.depth), draw }];
  });
}
