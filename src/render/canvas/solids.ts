import { vec3d } from 'wgpu-matrix';
import { StripFrame } from '../../cpu/forces/strip.ts';
import { Vec3 } from '../../cpu/common/vector.ts';
import { FIELD_OF_VIEW_DEG } from '../camera.ts';
import { geometryOf, type Collider } from '../../scene/colliders/index.ts';
import type { Mobius } from '../../scene/forces/mobius.ts';
import type { Camera } from '../../scene/view.ts';

const SLATS = 96;

interface Spot {
  x: number;
  y: number;
  /** m in front of the eye */
  depth: number;
}

export interface Stroke {
  depth: number;
  paint(): void;
}

export type Project = (point: Vec3) => Spot;

export function slats(
  context: CanvasRenderingContext2D,
  { radius, halfWidth }: Mobius,
  project: Project,
  unit: number,
  keyLight: Vec3,
): Stroke[] {
  const frames = Array.from({ length: SLATS + 1 }, (_, slat) =>
    new StripFrame().setAzimuth((2 * Math.PI * slat) / SLATS),
  );
  const corner = (slat: number, side: number): Spot =>
    project(new Vec3().add(frames[slat]!.outward, radius).add(frames[slat]!.across, side * halfWidth));
  const trace = (...spots: Spot[]): void => {
    context.beginPath();
    for (const { x, y } of spots) context.lineTo(x, y);
  };
  return frames.slice(1).flatMap(({ normal }, slat) => {
    const [a, b, c, d] = [corner(slat, -1), corner(slat + 1, -1), corner(slat + 1, 1), corner(slat, 1)];
    if ([a, b, c, d].some(({ depth }) => depth <= 0)) return [];
    const facing = Math.sign((b.x - a.x) * (d.y - a.y) - (b.y - a.y) * (d.x - a.x));
    const light = (0.5 - 0.5 * facing * normal.dot(keyLight)) ** 2;
    const paint = (): void => {
      context.globalCompositeOperation = 'source-over';
      context.fillStyle = context.strokeStyle = `hsl(256 ${45 - 15 * light}% ${20 + 58 * light}%)`;
      context.lineWidth = 1;
      trace(a, b, c, d, a);
      context.fill();
      context.stroke();
      context.strokeStyle = 'white';
      context.lineWidth = 2.5 * unit;
      for (const edge of [
        [a, b],
        [c, d],
      ]) {
        trace(...edge);
        context.stroke();
      }
    };
    return [{ depth: (a.depth + c.depth) / 2, paint }];
  });
}

/** A plane as a grid behind everything, and a sphere or capsule as one thick line. */
export function outlineOf(
  context: CanvasRenderingContext2D,
  collider: Collider,
  camera: Camera,
  project: Project,
): Stroke[] {
  const geometry = geometryOf(collider);
  const [origin, direction] = [new Vec3(...geometry.origin), new Vec3(...geometry.direction)];
  const line = (from: Vec3, to: Vec3, thickness: number): Stroke[] => {
    const [a, b] = [project(from), project(to)];
    const pixelsAtUnitDepth =
      Math.min(context.canvas.width, context.canvas.height) /
      (2 * Math.tan((FIELD_OF_VIEW_DEG * Math.PI) / 360));
    const depth = (a.depth + b.depth) / 2;
    const paint = (): void => {
      context.globalCompositeOperation = 'source-over';
      context.strokeStyle = '#464a63';
      context.lineWidth = Math.max((thickness * pixelsAtUnitDepth) / depth, 1);
      context.beginPath();
      context.moveTo(a.x, a.y);
      context.lineTo(b.x + 0.01, b.y);
      context.stroke();
    };
    return a.depth > 0 && b.depth > 0 ? [{ depth: thickness > 0 ? depth : Number.MAX_VALUE, paint }] : [];
  };
  if (geometry.shape !== 'plane')
    return line(origin, new Vec3().copy(origin).add(direction), 2 * geometry.radius);

  const first = vec3d.normalize(
    vec3d.cross(Math.abs(direction.y) > 0.9 ? [1, 0, 0] : [0, 1, 0], geometry.direction),
  );
  const axes = [first, vec3d.cross(geometry.direction, first)].map((axis) => new Vec3(...axis));
  const focus = new Vec3(...camera.target);
  focus.add(direction, origin.dot(direction) - focus.dot(direction));
  const at = (axis: number, along: number, across: number): Vec3 =>
    new Vec3()
      .copy(focus)
      .add(axes[axis]!, (along * camera.distance) / 20)
      .add(axes[1 - axis]!, (across * camera.distance) / 20);
  return Array.from({ length: 42 }, (_, index) =>
    line(at(index % 2, -10, (index >> 1) - 10), at(index % 2, 10, (index >> 1) - 10), 0),
  ).flat();
}
