import { Vec3 } from '../../common/vector.ts';

const [scratch, side, away] = [new Vec3(), new Vec3(), new Vec3()];

/** A triangle, and its point nearest to the one measured last. */
export class Triangle {
  readonly corners = [new Vec3(), new Vec3(), new Vec3()] as const;
  /** The face's unit normal, or 0 if rounding has left it no area. */
  readonly faceNormal = new Vec3();
  /** The unit vector from the nearest point. */
  readonly normal = new Vec3();
  /** The nearest point is on an edge or a corner. */
  onEdge = false;

  /** Takes its corners from three rows of four numbers. */
  load(floats: Float32Array, row: number, scale: number): this {
    const { corners, faceNormal } = this;
    for (let at = 0, first = 4 * row; at < 3; at++, first += 4)
      corners[at]!.set(floats[first]!, floats[first + 1]!, floats[first + 2]!).scale(scale);
    const [a, b, c] = corners;
    const area = faceNormal.copy(b).add(a, -1).cross(side.copy(c).add(a, -1)).length();
    faceNormal.scale(area > 0 ? 1 / area : 0);
    return this;
  }

  /** The signed distance from the face's plane. */
  heightOf(point: Vec3): number {
    return scratch.copy(point).add(this.corners[0], -1).dot(this.faceNormal);
  }

  /** Returns the distance to a point. */
  measure(point: Vec3): number {
    const { corners, faceNormal, normal } = this;
    let least = Infinity;
    this.onEdge = faceNormal.length() === 0;
    for (let at = 0; at < 3; at++) {
      side.copy(corners[(at + 1) % 3]!).add(corners[at]!, -1);
      away.copy(point).add(corners[at]!, -1);
      this.onEdge ||= scratch.copy(side).cross(away).dot(faceNormal) < 0;
      const along = Math.min(Math.max(away.dot(side) / side.dot(side) || 0, 0), 1);
      const distance = away.add(side, -along).length();
      if (distance >= least) continue;
      least = distance;
      normal.copy(away);
    }
    if (this.onEdge && least > 0) {
      normal.scale(1 / least);
      return least;
    }
    const height = this.heightOf(point);
    normal.copy(faceNormal).scale(height < 0 ? -1 : 1);
    return Math.abs(height);
  }
}
