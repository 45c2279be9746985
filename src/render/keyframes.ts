import type { Vector } from '../scene/fields.ts';
import type { Scene } from '../scene/schema.ts';
import type { Camera } from '../scene/view.ts';

type Knot = [time: number, value: number];

/**
 * A monotone cubic through the knots, by Steffen's method (1990), so it never overshoots one. It is a straight line if
 * there are two, and is constant before the first and after the last.
 */
function interpolate(knots: readonly Knot[], time: number): number {
  const next = knots.findIndex(([at]) => at > time);
  if (next <= 0) return knots.at(next)![1];
  const span = (from: number): number => knots[from + 1]![0] - knots[from]![0];
  const secant = (from: number): number => (knots[from + 1]![1] - knots[from]![1]) / span(from);
  const slopeAt = (knot: number): number => {
    if (knot === 0 || knot === knots.length - 1) return secant(next - 1);
    const [before, after] = [secant(knot - 1), secant(knot)];
    const parabola = (before * span(knot) + after * span(knot - 1)) / (span(knot - 1) + span(knot));
    return (
      (Math.sign(before) + Math.sign(after)) *
      Math.min(Math.abs(before), Math.abs(after), Math.abs(parabola) / 2)
    );
  };
  const [start, value] = knots[next - 1]!;
  const [mean, u] = [secant(next - 1), (time - start) / span(next - 1)];
  const bend = (1 - u) * ((1 - u) * (slopeAt(next - 1) - mean) - u * (slopeAt(next) - mean));
  return value + (time - start) * (mean + bend);
}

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
