// The handles that move and shape the selected object.
import { vec3d } from 'wgpu-matrix';
import { axesOf, eyeOf } from '../../render/camera.ts';
import { replaced } from '../../scene/edit.ts';
import type { Vector } from '../../scene/fields.ts';
import { valueAt, type Path } from '../../scene/json-schema.ts';
import { sum, translated, type Placement } from '../../scene/placement.ts';
import type { Scene } from '../../scene/schema.ts';
import type { Camera } from '../../scene/view.ts';
import { halfWidthOf, snapped } from './site.ts';

/** An arrow's length where it lies across the picture, in CSS pixels. */
const ARROW_PIXELS = 75;
/** An arrow within this cosine of the line of sight is left out, since a drag along it would be wild. */
const MAX_ARROW_COSINE = 0.97;
/** A drag sets a position to about a thousandth of the picture. */
const DRAG_DIGITS = 3;
/** The distance of the handle that aims, in arrows' lengths. */
const AIM_LENGTH = 1.6;
/** The radius's handle stands at least this far out, in the same unit, so that the one that moves does not cover it. */
const MIN_RADIUS_LENGTH = 0.4;
const CIRCLE_SEGMENTS = 48;

export interface Handle {
  /** Its CSS class. */
  kind: 'x' | 'y' | 'z' | 'move' | 'point' | 'radius' | 'aim';
  label: string;
  position: Vector;
  /** The unit vector along which it is dragged. Without one it moves across the picture. */
  axis?: Vector;
  /** The scene's document once the handle has moved by `offset`, in m. */
  moved(scene: Scene, offset: Vector): unknown;
}

/** A handle at the distance `reach` along the vector, which turns it and keeps its length. */
function aimHandle({ path, vector }: { path: Path; vector: Vector }, centre: Vector, reach: number): Handle {
  const length = vec3d.length(vector);
  const arm = sum([0, 0, 0], vector, reach / length);
  const moved = (scene: Scene, offset: Vector): unknown => {
    const direction = [...vec3d.normalize(sum(arm, offset))];
    return replaced(
      scene,
      path,
      direction.map((part) => snapped(part * length, length, DRAG_DIGITS)),
    );
  };
  return { kind: 'aim', label: 'Aim', position: sum(centre, arm), moved };
}

/** The handles of the entry at `path`. They keep its values as they are now, from which a drag's offset counts. */
export function handlesOf(
  start: Scene,
  path: Path,
  { centre, points, edges, radius, aim }: Placement,
  halfWidthPixels: number,
): Handle[] {
  const { camera } = start.view;
  const size = halfWidthOf(camera);
  const snap = (vector: Vector): Vector => vector.map((value) => snapped(value, size, DRAG_DIGITS)) as Vector;
  const moved = (scene: Scene, offset: Vector): unknown =>
    replaced(scene, path, valueAt(translated(start, path, snap(offset)), path));
  const sight = vec3d.subtract(centre, eyeOf(camera));
  const length = ((ARROW_PIXELS / halfWidthPixels) * size * vec3d.length(sight)) / camera.distance;
  const arrows = (['x', 'y', 'z'] as const).flatMap((kind, index): Handle[] => {
    const axis = [0, 0, 0].with(index, 1) as Vector;
    if (Math.abs(vec3d.dot(axis, vec3d.normalize(sight))) > MAX_ARROW_COSINE) return [];
    return [{ kind, label: `Move along ${kind}`, position: sum(centre, axis, length), axis, moved }];
  });
  const pointHandle = (field: Path, value: Vector, position: Vector): Handle => ({
    kind: 'point',
    label: 'Move this point',
    position,
    moved: (scene, offset) => replaced(scene, field, snap(sum(value, offset))),
  });
  const handles: Handle[] = [
    ...arrows,
    ...(points.length > 1
      ? points.map((point) => pointHandle(point.path, point.position, point.position))
      : []),
    ...edges.map((edge) => pointHandle(edge.path, edge.vector, sum(points[0]!.position, edge.vector))),
    ...(aim?.vector.some(Boolean) ? [aimHandle(aim, centre, AIM_LENGTH * length)] : []),
    { kind: 'move', label: 'Move', position: centre, moved },
  ];
  if (radius === undefined) return handles;
  // The radius's handle stands off the first point, down and to the left, where no arrow is likely to be.
  const { right, up } = axesOf(camera);
  const axis = sum(sum([0, 0, 0], right, -0.6), up, -0.8);
  const resized = (scene: Scene, offset: Vector): unknown =>
    replaced(
      scene,
      [...path, 'radius'],
      snapped(Math.max(radius + vec3d.dot(offset, axis), size / 200), size, DRAG_DIGITS),
    );
  return [
    {
      kind: 'radius',
      label: 'Resize',
      position: sum(points[0]!.position, axis, Math.max(radius, MIN_RADIUS_LENGTH * length)),
      axis,
      moved: resized,
    },
    ...handles,
  ];
}

/** The lines that show an entry's shape at its start. */
export function outlinesOf(camera: Camera, { points, edges, radius }: Placement): Vector[][] {
  const positions = points.map(({ position }) => position);
  const [first, [across, down]] = [positions[0]!, edges.map(({ vector }) => vector)];
  if (across && down)
    return [[first, sum(first, across), sum(sum(first, across), down), sum(first, down), first]];
  const { right, up } = axesOf(camera);
  const circleAbout = (middle: Vector): Vector[] =>
    Array.from({ length: CIRCLE_SEGMENTS + 1 }, (_, segment) => {
      const angle = (2 * Math.PI * segment) / CIRCLE_SEGMENTS;
      return sum(sum(middle, right, radius! * Math.cos(angle)), up, radius! * Math.sin(angle));
    });
  return [...(positions.length === 2 ? [positions] : []), ...(radius ? positions.map(circleAbout) : [])];
}

/** The point that a ray from the eye puts a handle at: the nearest on its axis, or the one at its depth. */
export function pointUnder({ position, axis }: Handle, camera: Camera, ray: Vector): Vector {
  const [eye, { back }] = [eyeOf(camera), axesOf(camera)];
  const fromEye = sum(position, eye, -1);
  // The ray meets the plane through the axis that faces the eye most squarely.
  const normal = axis ? sum(fromEye, axis, -vec3d.dot(fromEye, axis)) : back;
  const onPlane = sum(eye, ray, Math.max(vec3d.dot(fromEye, normal) / vec3d.dot(ray, normal), 0));
  return axis ? sum(position, axis, vec3d.dot(sum(onPlane, position, -1), axis)) : onPlane;
}
