import { interpolate, type Knot } from '../core/interpolate.ts';
import type { Vector } from '../scene/fields.ts';
import type { Scene } from '../scene/schema.ts';
import type { Camera } from '../scene/view.ts';

/** The scene with the camera that its keyframes give at a simulated time, in s. */
export function withCameraAt(scene: Scene, time: number): Scene {
  const { camera, cameraKeyframes = [] } = scene.view;
  if (cameraKeyframes.length === 0) return scene;
  const valueAt = (valueOf: (keyframe: Partial<Camera>) => number | undefined): number => {
    const knots = cameraKeyframes.flatMap((keyframe): Knot[] => {
      const value = valueOf(keyframe);
      return value === undefined ? [] : [[keyframe.time, value]];
    });
    return knots.length > 0 ? interpolate(knots, time) : valueOf(camera)!;
  };
  const moved: Camera = {
    target: [0, 1, 2].map((axis) => valueAt(({ target }) => target?.[axis])) as Vector,
    // A zoom looks even if the distance changes by the same factor each second.
    distance: 2 ** valueAt(({ distance }) => distance && Math.log2(distance)),
    azimuthDeg: valueAt(({ azimuthDeg }) => azimuthDeg),
    elevationDeg: valueAt(({ elevationDeg }) => elevationDeg),
  };
  return { ...scene, view: { ...scene.view, camera: moved } };
}
