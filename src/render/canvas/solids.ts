import { vec3d } from 'wgpu-matrix';
import { StripFrame } from '../../cpu/forces/strip.ts';
import { Vec3 } from '../../cpu/common/vector.ts';
import { FIELD_OF_VIEW_DEG, type FramedCamera } from '../camera.ts';
import type { Slab } from '../../scene/colliders/definition.ts';
import type { ShapedGeometry } from '../../scene/colliders/index.ts';
import type { Mobius } from '../../scene/forces/mobius.ts';

/** The strip is drawn as this many flat quads. */
const STRIP_SEGMENTS = 96;

/** A position on the canvas, in pixels. */
interface ScreenPoint {
  x: number;
  y: number;
  /** The distance in front of the eye, in m. */
  depth: number;
}

/** A shape for the painter's algorithm, which draws from the greatest depth to the least. */
export interface Drawable {
  depth: number;
  draw(): void;
}

export type Project = (point: Vec3) => ScreenPoint;

/** The Möbius strip as shaded quads with a white edge, which is a rim if it has a thickness. `pixelScale` is 1 at 720p. */
export function stripDrawables(
  context: CanvasRenderingContext2D,
  { radius, halfWidth }: Mobius,
  project: Project,
  pixelScale: number,
  keyLight: Vec3,
  halfThickness: number,
): Drawable[] {
  const frames = Array.from({ length: STRIP_SEGMENTS + 1 }, (_, segment) =>
    new StripFrame().setAzimuth((2 * Math.PI * segment) / STRIP_SEGMENTS),
  );
  const corner = (segment: number, side: number, height: number): ScreenPoint => {
    const { outward, across, normal } = frames[segment]!;
    return project(
      new Vec3()
        .add(outward, radius)
        .add(across, side * halfWidth)
        .add(normal, height),
    );
  };
  const tracePath = (...points: ScreenPoint[]): void => {
    context.beginPath();
    for (const { x, y } of points) context.lineTo(x, y);
  };
  const quadAt = (segment: number, height: number): [ScreenPoint, ScreenPoint, ScreenPoint, ScreenPoint] => [
    corner(segment, -1, height),
    corner(segment + 1, -1, height),
    corner(segment + 1, 1, height),
    corner(segment, 1, height),
  ];
  const facingOf = ([a, b, , d]: ScreenPoint[]): number =>
    Math.sign((b!.x - a!.x) * (d!.y - a!.y) - (b!.y - a!.y) * (d!.x - a!.x));
  return frames.slice(1).flatMap(({ normal }, segment) => {
    const middle = quadAt(segment, 0);
    const facing = facingOf(middle);
    const [front, back] = [-1, 1].map((sign) =>
      halfThickness > 0 ? quadAt(segment, sign * facing * halfThickness) : middle,
    );
    if ([...front!, ...back!].some(({ depth }) => depth <= 0)) return [];
    const diffuse = (0.5 - 0.5 * facing * normal.dot(keyLight)) ** 2;
    const draw = (): void => {
      context.globalCompositeOperation = 'source-over';
      context.fillStyle = context.strokeStyle = 'white';
      context.lineWidth = 1;
      for (const at of halfThickness > 0 ? [0, 2] : []) {
        tracePath(front![at]!, front![at + 1]!, back![at + 1]!, back![at]!, front![at]!);
        context.fill();
        context.stroke();
      }
      context.fillStyle = context.strokeStyle = `hsl(256 ${45 - 15 * diffuse}% ${20 + 58 * diffuse}%)`;
      tracePath(...front!, front![0]);
      context.fill();
      context.stroke();
      context.strokeStyle = 'white';
      context.lineWidth = 2.5 * pixelScale;
      for (const at of [0, 2]) {
        tracePath(front![at]!, front![at + 1]!);
        context.stroke();
      }
    };
    // What lies on a solid strip is no further away than the farthest corner of its quad.
    const depths = middle.map(({ depth }) => depth);
    return [{ depth: halfThickness > 0 ? Math.max(...depths) : (depths[0]! + depths[2]!) / 2, draw }];
  });
}

/** A box's faces that are turned to the eye. It is drawn at the depth of its farthest corner, so that it hides nothing on top of it. */
function boxDrawables(
  context: CanvasRenderingContext2D,
  origin: Vec3,
  slabs: readonly Slab[],
  project: Project,
): Drawable[] {
  const edges = slabs.map(([x, y, z, halfWidth]) => new Vec3(x, y, z).scale(halfWidth));
  const faces = [0, 1, 2].flatMap((axis) =>
    [-1, 1].map((side) => ({
      lightness: 26 + 14 * side * slabs[axis]![2] + 3 * axis,
      corners: [
        [-1, -1],
        [1, -1],
        [1, 1],
        [-1, 1],
      ].map(([u, v]) =>
        project(
          new Vec3()
            .copy(origin)
            .add(edges[axis]!, side)
            .add(edges[(axis + 1) % 3]!, side * u!)
            .add(edges[(axis + 2) % 3]!, v),
        ),
      ),
    })),
  );
  const depths = faces.flatMap(({ corners }) => corners.map(({ depth }) => depth));
  const draw = (): void => {
    context.globalCompositeOperation = 'source-over';
    for (const { lightness, corners } of faces) {
      const [a, b, c] = corners as [ScreenPoint, ScreenPoint, ScreenPoint];
      if ((b.x - a.x) * (c.y - a.y) > (b.y - a.y) * (c.x - a.x)) continue;
      context.fillStyle = `hsl(232 17% ${lightness}%)`;
      context.beginPath();
      for (const { x, y } of corners) context.lineTo(x, y);
      context.fill();
    }
  };
  return Math.min(...depths) > 0 ? [{ depth: Math.max(...depths), draw }] : [];
}

/** Draws a plane as a grid behind everything else, a box by its faces, and a sphere or capsule as one thick line with round caps. */
export function colliderDrawables(
  context: CanvasRenderingContext2D,
  geometry: ShapedGeometry,
  camera: FramedCamera,
  project: Project,
): Drawable[] {
  const [origin, direction] = [new Vec3(...geometry.origin), new Vec3(...geometry.direction)];
  if (geometry.shape === 'box') return boxDrawables(context, origin, geometry.slabs!, project);
  const line = (from: Vec3, to: Vec3, thickness: number): Drawable[] => {
    const [a, b] = [project(from), project(to)];
    const pixelsAtUnitDepth =
      ((camera.framing?.scale ?? 1) * Math.min(context.canvas.width, context.canvas.height)) /
      (2 * Math.tan((FIELD_OF_VIEW_DEG * Math.PI) / 360));
    const depth = (a.depth + b.depth) / 2;
    const draw = (): void => {
      context.globalCompositeOperation = 'source-over';
      context.strokeStyle = '#464a63';
      context.lineWidth = Math.max((thickness * pixelsAtUnitDepth) / depth, 1);
      context.beginPath();
      context.moveTo(a.x, a.y);
      // The offset gives a sphere's line some length, without which it would not be drawn.
      context.lineTo(b.x + 0.01, b.y);
      context.stroke();
    };
    return a.depth > 0 && b.depth > 0 ? [{ depth: thickness > 0 ? depth : Number.MAX_VALUE, draw }] : [];
  };
  if (geometry.shape !== 'plane')
    return line(origin, new Vec3().copy(origin).add(direction), 2 * geometry.radius);

  // The grid turns with the plane, by the rotation that its slabs hold if it has any.
  const [ownX = [1, 0, 0], ownY = [0, 1, 0]] = geometry.slabs ?? [];
  const first = vec3d.normalize(
    vec3d.cross(Math.abs(vec3d.dot(ownY, geometry.direction)) > 0.9 ? ownX : ownY, geometry.direction),
  );
  const axes = [first, vec3d.cross(geometry.direction, first)].map((axis) => new Vec3(...axis));
  const focus = new Vec3(...camera.target);
  focus.add(direction, origin.dot(direction) - focus.dot(direction));
  // Its lines are counted from the plane's own point, so that they move with it.
  const spacing = camera.distance / 20;
  for (const axis of geometry.slabs ? axes : []) {
    const along = focus.dot(axis) - origin.dot(axis);
    focus.add(axis, spacing * Math.round(along / spacing) - along);
  }
  const gridPoint = (axis: number, along: number, across: number): Vec3 =>
    new Vec3()
      .copy(focus)
      .add(axes[axis]!, along * spacing)
      .add(axes[1 - axis]!, across * spacing);
  return Array.from({ length: 42 }, (_, index) =>
    line(gridPoint(index % 2, -10, (index >> 1) - 10), gridPoint(index % 2, 10, (index >> 1) - 10), 0),
  ).flat();
}
