import { mat4d, vec3d } from 'wgpu-matrix';
import { cached } from '../core/cache.ts';
import type { Vector } from '../scene/fields.ts';
import type { Scene } from '../scene/schema.ts';
import type { Camera } from '../scene/view.ts';
import type { Size } from './sizes.ts';

const DEGREE = Math.PI / 180;
/** The field of view spans the picture's shorter side, so that a scene stays framed on a phone. */
export const FIELD_OF_VIEW_DEG = 40;
const FIELD_OF_VIEW = FIELD_OF_VIEW_DEG * DEGREE;
/** The near plane's distance, as a fraction of the distance to the target. */
const NEAR_PLANE = 0.002;
/** How close to its target the camera can zoom, and how far from it, in m. */
const DISTANCE_RANGE = { min: 0.01, max: 1e7 };

/** Moves and scales the picture within its canvas, so that the page's panels do not cover it. */
export interface Framing {
  /** Where the camera's target appears, in normalised device coordinates. */
  x: number;
  y: number;
  scale: number;
}

export const CENTRED: Framing = { x: 0, y: 0, scale: 1 };

/** No scene stores a framing, since it depends on the window. */
export type FramedCamera = Camera & { framing?: Framing };

export function axesOf({ azimuthDeg, elevationDeg }: Camera): Record<'right' | 'up' | 'back', Vector> {
  const [cosAzimuth, sinAzimuth] = [Math.cos(azimuthDeg * DEGREE), Math.sin(azimuthDeg * DEGREE)];
  const [cosElevation, sinElevation] = [Math.cos(elevationDeg * DEGREE), Math.sin(elevationDeg * DEGREE)];
  return {
    right: [-sinAzimuth, cosAzimuth, 0],
    up: [-sinElevation * cosAzimuth, -sinElevation * sinAzimuth, cosElevation],
    back: [cosElevation * cosAzimuth, cosElevation * sinAzimuth, sinElevation],
  };
}

export function eyeOf(camera: Camera): Vector {
  return [...vec3d.addScaled(camera.target, axesOf(camera).back, camera.distance)] as Vector;
}

/** The matrix is column-major, with reversed depth and no far plane. */
export function viewProjectionOf(camera: FramedCamera, aspect: number): Float64Array {
  const fieldOfViewY = 2 * Math.atan(Math.tan(FIELD_OF_VIEW / 2) / Math.min(aspect, 1));
  const projection = mat4d.perspectiveReverseZ(fieldOfViewY, aspect, NEAR_PLANE * camera.distance);
  const { x, y, scale } = camera.framing ?? CENTRED;
  const framed = mat4d.multiply(mat4d.scale(mat4d.translation([x, y, 0]), [scale, scale, 1]), projection);
  return mat4d.multiply(framed, mat4d.lookAt(eyeOf(camera), camera.target, axesOf(camera).up));
}

/** The scene as a canvas shows it. The result is kept, so that an unchanged camera stays the same object. */
export function withFraming(scene: Scene, framing: Framing): Scene {
  const { view } = scene;
  const camera = cached(view.camera, JSON.stringify(framing), (): FramedCamera => ({
    ...view.camera,
    framing,
  }));
  return { ...scene, view: { ...view, camera } };
}

/** Narrows a picture's projection to one tile, which has `size` pixels and begins at `[left, top]`. */
export function cropProjection(
  viewProjection: Float64Array,
  fullSize: Size,
  [left, top]: [number, number],
  size: Size,
): Float64Array {
  const shift = mat4d.translation([
    (fullSize.width - 2 * left) / size.width - 1,
    1 - (fullSize.height - 2 * top) / size.height,
    0,
  ]);
  return mat4d.multiply(
    mat4d.scale(shift, [fullSize.width / size.width, fullSize.height / size.height, 1]),
    viewProjection,
  );
}

/** The distance between a plane's grid lines, in m: the power of ten that puts a dozen or more in view. */
export function gridSpacing({ distance }: Camera): number {
  return 10 ** Math.round(Math.log10(distance / 12));
}

function clamp(value: number, min: number, max: number): number {
  return Math.min(Math.max(value, min), max);
}

export function orbited(camera: Camera, byAzimuthDeg: number, byElevationDeg: number): Camera {
  return {
    ...camera,
    azimuthDeg: (camera.azimuthDeg + byAzimuthDeg) % 360,
    elevationDeg: clamp(camera.elevationDeg + byElevationDeg, -90, 90),
  };
}

/** Slides the scene right and up, in units of the picture's shorter side. */
export function panned(camera: Camera, byRight: number, byUp: number): Camera {
  const { right, up } = axesOf(camera);
  const span = 2 * camera.distance * Math.tan(FIELD_OF_VIEW / 2);
  const target = vec3d.addScaled(vec3d.addScaled(camera.target, right, -byRight * span), up, -byUp * span);
  return { ...camera, target: [...target] as Vector };
}

export function zoomed(camera: Camera, distanceFactor: number): Camera {
  return {
    ...camera,
    distance: clamp(camera.distance * distanceFactor, DISTANCE_RANGE.min, DISTANCE_RANGE.max),
  };
}
