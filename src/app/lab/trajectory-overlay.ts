import { vec4d } from 'wgpu-matrix';
import { StripCoordinates } from '../../cpu/forces/strip.ts';
import { azimuthOf, Vec3 } from '../../cpu/common/vector.ts';
import { eyeOf, viewProjectionOf } from '../../render/camera.ts';
import type { Vector } from '../../scene/fields.ts';
import type { Mobius } from '../../scene/forces/mobius.ts';
import { samePhysics } from '../../simulation/structure.ts';
import { byId } from '../ui/dom.ts';
import type { Session } from '../session.ts';

/** The distance between the points tested on a line of sight, as a fraction of the strip's half width. */
const OCCLUSION_STEP = 0.4;
const OPACITY = { future: 0.22, hidden: 0.3, visible: 1 };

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

export interface TrajectoryLine {
  points: Vector[];
  /** The time between two points, in s. The line is bright up to the current time, or all along if this is 0. */
  interval: number;
  strokeStyle: string;
  lineWidth: number;
  dash: number[];
}

/** Draws trajectories over the live view, until the signal aborts or the scene's physics changes. */
export function showTrajectories(
  session: Session,
  lines: readonly TrajectoryLine[],
  signal: AbortSignal,
  onOutdated?: () => void,
): void {
  const { scene } = session;
  const canvas = Object.assign(document.createElement('canvas'), { className: 'trajectories' });
  const context = canvas.getContext('2d')!;
  byId('stage').append(canvas);
  let cache = { key: '', projected: [] as { x: number; y: number; hidden: boolean }[][], time: -1 };

  function project(width: number, height: number): (typeof cache)['projected'] {
    const { camera } = session.scene.view;
    const [viewProjection, eye, { mobius }] = [
      viewProjectionOf(camera, width / height),
      eyeOf(camera),
      scene.forces,
    ];
    return lines.map(({ points }) =>
      points.map((point) => {
        const [right = 0, up = 0, , depth = 0] = vec4d.transformMat4([...point, 1], viewProjection);
        const scale = depth > 0 ? 0.5 / depth : NaN;
        return {
          x: (0.5 + right * scale) * width,
          y: (0.5 - up * scale) * height,
          hidden: mobius !== undefined && isBehindStrip(mobius, point, eye),
        };
      }),
    );
  }

  function draw(): void {
    if (!signal.aborted && samePhysics(session.scene, scene)) requestAnimationFrame(draw);
    else {
      if (!signal.aborted) onOutdated?.();
      return canvas.remove();
    }
    const [width, height] = [canvas.clientWidth, canvas.clientHeight];
    const key = JSON.stringify([width, height, session.scene.view.camera]);
    const time = lines.some(({ interval }) => interval > 0) ? session.time : 0;
    if (key === cache.key && time === cache.time) return;
    cache = { key, time, projected: key === cache.key ? cache.projected : project(width, height) };
    Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
    context.scale(devicePixelRatio, devicePixelRatio);

    for (const [lineIndex, projected] of cache.projected.entries()) {
      const { interval, strokeStyle, lineWidth, dash } = lines[lineIndex]!;
      const styleOf = (index: number): string =>
        index * interval > time ? 'future' : projected[index]!.hidden ? 'hidden' : 'visible';
      context.setLineDash(dash);
      for (const [style, globalAlpha] of Object.entries(OPACITY)) {
        Object.assign(context, { strokeStyle, lineWidth, globalAlpha, lineJoin: 'round' });
        context.beginPath();
        for (let index = 1; index < projected.length; index++) {
          if (styleOf(index) !== style) continue;
          if (index === 1 || styleOf(index - 1) !== style)
            context.moveTo(projected[index - 1]!.x, projected[index - 1]!.y);
          context.lineTo(projected[index]!.x, projected[index]!.y);
        }
        context.stroke();
      }
    }
  }
  signal.addEventListener('abort', () => canvas.remove());
  draw();
}
