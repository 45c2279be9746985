import { projectPath, type ProjectedPoint } from '../../render/paths.ts';
import type { Vector } from '../../scene/fields.ts';
import { samePhysics } from '../../simulation/structure.ts';
import { byId } from '../ui/dom.ts';
import type { Session } from '../session.ts';

const OPACITY = { future: 0.22, hidden: 0.3, visible: 1 };

export interface TrajectoryLine {
  points: Vector[];
  /** The time between two points, in s. The line is bright up to the current time, or all along if this is 0. */
  interval: number;
  strokeStyle: string;
  lineWidth: number;
  dash: number[];
}

/** Draws trajectories over a view, until the signal aborts or the scene's physics changes. */
export function showTrajectories(
  session: Pick<Session, 'scene' | 'time'> & Partial<Pick<Session, 'framedScene'>>,
  lines: readonly TrajectoryLine[],
  signal: AbortSignal,
  onOutdated?: () => void,
  stage = byId('stage'),
): void {
  const { scene } = session;
  const canvas = Object.assign(document.createElement('canvas'), { className: 'trajectories' });
  const context = canvas.getContext('2d')!;
  stage.append(canvas);
  let cache = { key: '', projected: [] as ProjectedPoint[][], time: -1 };

  function draw(): void {
    if (!signal.aborted && samePhysics(session.scene, scene)) requestAnimationFrame(draw);
    else {
      if (!signal.aborted) onOutdated?.();
      return canvas.remove();
    }
    const [width, height] = [canvas.clientWidth, canvas.clientHeight];
    const shown = session.framedScene ?? session.scene;
    const key = JSON.stringify([width, height, shown.view.camera]);
    const time = lines.some(({ interval }) => interval > 0) ? session.time : 0;
    if (key === cache.key && time === cache.time) return;
    cache = {
      key,
      time,
      projected:
        key === cache.key
          ? cache.projected
          : lines.map(({ points }) => projectPath(shown, points, { width, height })),
    };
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
