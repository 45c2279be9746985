// Projects paths for an overlay, which has no depth buffer.
import { vec4d } from 'wgpu-matrix';
import { azimuthOf, Vec3 } from '../cpu/common/vector.ts';
import { StripCoordinates } from '../cpu/forces/strip.ts';
import type { Vector } from '../scene/fields.ts';
import type { Mobius } from '../scene/forces/mobius.ts';
import type { Scene } from '../scene/schema.ts';
import { eyeOf, viewProjectionOf } from './camera.ts';
import type { Size } from './sizes.ts';

/** The distance between the points tested on a line of sight, as a fraction of the strip's half width. */
const OCCLUSION_STEP = 0.4;

/** Whether the line from a point to the eye passes through the strip. */
function isBehindStrip(mobius: Mobius, point: Vector, eye: Vector): boolean {
  const start = new Vec3(...point);
  const direction = new Vec3(...eye).add(start, -1);
  const length = direction.length();
  const nearest = -start.dot(direction.scale(1 / length));
  const halfChord = Math.sqrt((mobius.radius + mobius.halfWidth) ** 2 - start.dot(start) + nearest ** 2);
  const [coordinates, normal, position] = [new StripCoordinates(), new Vec3(), new Vec3()];
  const step = Math.max(OCCLUSION_STEP * mobius.halfWidth, halfChord / 64);
  let height = 0;
  for (
    let along = Math.max(0, nearest - halfChord);
    along < Math.min(length, nearest + halfChord);
    along += step
  ) {
    coordinates.locate(mobius, position.copy(start).add(direction, along), azimuthOf(position));
    if (coordinates.inside && height * coordinates.height * normal.dot(coordinates.normal) < 0) return true;
    height = coordinates.height;
    normal.copy(coordinates.normal);
  }
  return false;
}

/** In pixels from the top left, and NaN behind the camera. */
export interface ProjectedPoint {
  x: number;
  y: number;
  /** The strip is in front of it. */
  hidden: boolean;
}

export function projectPath(
  { view: { camera }, forces: { mobius } }: Scene,
  points: readonly Vector[],
  { width, height }: Size,
): ProjectedPoint[] {
  const [viewProjection, eye] = [viewProjectionOf(camera, width / height), eyeOf(camera)];
  return points.map((point) => {
    const [right = 0, up = 0, , depth = 0] = vec4d.transformMat4([...point, 1], viewProjection);
    const scale = depth > 0 ? 0.5 / depth : NaN;
    return {
      x: (0.5 + right * scale) * width,
      y: (0.5 - up * scale) * height,
      hidden: mobius !== undefined && isBehindStrip(mobius, point, eye),
    };
  });
}
