import { vec4d } from 'wgpu-matrix';
import { cached } from '../../core/cache.ts';
import { bodySize, topologyOf, type Body } from '../../scene/bodies/index.ts';
import { clothOf } from '../../scene/constraints/topology.ts';
import { lightsOf } from '../../scene/forces/index.ts';
import type { Scene } from '../../scene/schema.ts';
import { isDrawnAsBalls } from '../balls.ts';
import type { Size } from '../sizes.ts';
import { stripHalfThickness, visibleColliders } from '../visible-colliders.ts';

/** The factor on the strip's half width that takes in the wire along its edge. */
const WIRE_MARGIN = 1.1;

/** A rectangle of pixels. */
export interface Rectangle extends Size {
  left: number;
  top: number;
}

/** The exposure follows the densest particles, and would hide a body that has so few beside so many times more. */
const SMALL_BODY = { maxSize: 256, minOthers: 500, minRatio: 20 };

/** Whether a body that is otherwise only splatted is also drawn as solid wires and beads. */
export function isOutshone(body: Body, scene: Scene): boolean {
  const { bodies } = scene;
  const isSplatted = (each: Body): boolean =>
    !each.hidden && !isDrawnAsBalls(each, scene) && !clothOf(topologyOf(each));
  const [size, { maxSize, minOthers, minRatio }] = [bodySize(body), SMALL_BODY];
  const largest = cached(scene, 'largest splatted', () =>
    Math.max(...bodies.filter(isSplatted).map(bodySize)),
  );
  return isSplatted(body) && size > 0 && size <= maxSize && largest >= Math.max(minOthers, minRatio * size);
}

/** Whether any body is drawn as a solid, which must be rasterised again after every step. */
export function hasMovingSolids(scene: Scene): boolean {
  return scene.bodies.some(
    (body) => clothOf(topologyOf(body)) || isDrawnAsBalls(body, scene) || isOutshone(body, scene),
  );
}

/** A conservative bound on the solids' pixels. It is the whole target if there is any solid but the strip. */
export function solidBounds(scene: Scene, viewProjection: Float64Array, { width, height }: Size): Rectangle {
  const { mobius } = scene.forces;
  const wholeTarget = { left: 0, top: 0, width, height };
  if (visibleColliders(scene).length > 0 || hasMovingSolids(scene) || lightsOf(scene.forces, 0).length > 0)
    return wholeTarget;
  if (!mobius) return { left: 0, top: 0, width: 0, height: 0 };
  // The strip lies within a torus, and the torus within this octagonal prism.
  const halfHeight = WIRE_MARGIN * mobius.halfWidth + stripHalfThickness(scene);
  const radius = (mobius.radius + halfHeight) / Math.cos(Math.PI / 8);
  const corners = Array.from({ length: 16 }, (_, index) => {
    const angle = (index * Math.PI) / 4;
    const point = [
      radius * Math.cos(angle),
      radius * Math.sin(angle),
      index < 8 ? halfHeight : -halfHeight,
      1,
    ];
    return vec4d.transformMat4(point, viewProjection);
  });
  // A corner behind the eye has no projection.
  if (corners.some((clip) => !(clip[3]! > 0))) return wholeTarget;
  const extent = (axis: number, pixels: number, direction: number): [number, number] => {
    const fractions = corners.map((clip) =>
      Math.min(Math.max(0.5 + (direction * clip[axis]!) / (2 * clip[3]!), 0), 1),
    );
    return [Math.floor(pixels * Math.min(...fractions)), Math.ceil(pixels * Math.max(...fractions))];
  };
  const [left, right] = extent(0, width, 1);
  const [top, bottom] = extent(1, height, -1);
  return { left, top, width: right - left, height: bottom - top };
}
