import { vec4d } from 'wgpu-matrix';
import { StripCoordinates } from '../../cpu/forces/strip.ts';
import { azimuthOf, Vec3 } from '../../cpu/common/vector.ts';
import { eyeOf, viewProjectionOf } from '../../render/camera.ts';
import type { Vector } from '../../scene/fields.ts';
import type { Mobius } from '../../scene/forces/mobius.ts';
import { samePhysics } from '../../simulation/structure.ts';
import { byId } from '../ui/dom.ts';
import type { Session } from '../session.ts';

/** Of the strip's half width, between the points tested on a line of sight. */
const SIGHT_STEP = 0.4;
const OPACITY = { ahead: 0.22, hidden: 0.3, flown: 1 };

/** Whether the line from a point to the eye passes through the strip. */
function isBehindStrip(mobius: Mobius, point: Vector, eye: Vector): boolean {
  const start = new Vec3(...point);
  const way = new Vec3(...eye).add(start, -1);
  const length = way.length();
  const nearest = -start.dot(way.scale(1 / length));
  const reach = Math.sqrt((mobius.radius + mobius.halfWidth) ** 2 - start.dot(start) + nearest ** 2);
  const [place, normal, here] = [new StripCoordinates(), new Vec3(), new Vec3()];
  const step = Math.max(SIGHT_STEP * mobius.halfWidth, reach / 64);
  let height = 0;
  for (let along = Math.max(0, nearest - reach); along < Math.min(length, nearest + reach); along += step) {
    place.locate(mobius, here.copy(start).add(way, along), azimuthOf(here));
    if (place.inside && height * place.height * normal.dot(place.normal) < 0) return true;
    height = place.height;
    normal.copy(place.normal);
  }
  return false;
}

export interface Line {
  points: Vector[];
  /** s between the points. The line is bright up to the present; with 0, all of it is. */
  interval: number;
  strokeStyle: string;
  lineWidth: number;
  dash: number[];
}

/** Draws lines over the live view, until the signal is given or the scene's physics changes. */
export function showLines(
  session: Session,
  lines: readonly Line[],
  signal: AbortSignal,
  onOutdated?: () => void,
): void {
  const { scene } = session;
  const canvas = Object.assign(document.createElement('canvas'), { className: 'trails' });
  const context = canvas.getContext('2d')!;
  byId('stage').append(canvas);
  let seen = { key: '', spots: [] as { x: number; y: number; hidden: boolean }[][], time: -1 };

  function look(width: number, height: number): (typeof seen)['spots'] {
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
    if (key === seen.key && time === seen.time) return;
    seen = { key, time, spots: key === seen.key ? seen.spots : look(width, height) };
    Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
    context.scale(devicePixelRatio, devicePixelRatio);

    for (const [which, spots] of seen.spots.entries()) {
      const { interval, strokeStyle, lineWidth, dash } = lines[which]!;
      const partOf = (at: number): string =>
        at * interval > time ? 'ahead' : spots[at]!.hidden ? 'hidden' : 'flown';
      context.setLineDash(dash);
      for (const [part, globalAlpha] of Object.entries(OPACITY)) {
        Object.assign(context, { strokeStyle, lineWidth, globalAlpha, lineJoin: 'round' });
        context.beginPath();
        for (let at = 1; at < spots.length; at++) {
          if (partOf(at) !== part) continue;
          if (at === 1 || partOf(at - 1) !== part) context.moveTo(spots[at - 1]!.x, spots[at - 1]!.y);
          context.lineTo(spots[at]!.x, spots[at]!.y);
        }
        context.stroke();
      }
    }
  }
  signal.addEventListener('abort', () => canvas.remove());
  draw();
}
