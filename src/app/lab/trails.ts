import { vec4d } from 'wgpu-matrix';
import { StripPlace } from '../../cpu/strip.ts';
import { azimuthOf, Vec3 } from '../../cpu/vector.ts';
import type { Replay } from '../../lab/map/replay.ts';
import { eyeOf, viewProjectionOf } from '../../render/camera.ts';
import { PALETTES } from '../../render/palettes.ts';
import type { Vector } from '../../scene/fields.ts';
import type { Mobius } from '../../scene/forces/mobius.ts';
import { samePhysics } from '../../scene/structure.ts';
import { FATES } from '../../simulation/simulation.ts';
import { byId } from '../dom.ts';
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
  const [place, normal, here] = [new StripPlace(), new Vec3(), new Vec3()];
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

/** Draws both paths of a replay over the live view, bright up to the present, until the signal is given. */
export function showTrails(
  session: Session,
  { scene, interval, found, reference }: Replay,
  signal: AbortSignal,
): void {
  const canvas = Object.assign(document.createElement('canvas'), { className: 'trails' });
  const context = canvas.getContext('2d')!;
  byId('stage').append(canvas);
  signal.addEventListener('abort', () => canvas.remove());
  let seen = { key: '', lines: [] as { x: number; y: number; hidden: boolean }[][], upTo: -1 };

  function look(width: number, height: number): (typeof seen)['lines'] {
    const { camera } = session.scene.view;
    const [viewProjection, eye, { mobius }] = [
      viewProjectionOf(camera, width / height),
      eyeOf(camera),
      scene.forces,
    ];
    return [found, reference].map(({ points }) =>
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
    if (signal.aborted) return;
    requestAnimationFrame(draw);
    const [width, height] = [canvas.clientWidth, canvas.clientHeight];
    const key = JSON.stringify([width, height, session.scene.view, samePhysics(session.scene, scene)]);
    const upTo = Math.floor(session.time / interval);
    if (key === seen.key && upTo === seen.upTo) return;
    seen = {
      key,
      upTo,
      lines: key === seen.key ? seen.lines : samePhysics(session.scene, scene) ? look(width, height) : [],
    };
    Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
    context.scale(devicePixelRatio, devicePixelRatio);

    const { cool, third, warm, fourth } = PALETTES[session.scene.view.palette];
    const styles = [
      { strokeStyle: [cool, third, warm, fourth][FATES.indexOf(found.fate)], lineWidth: 4.5 },
      { strokeStyle: found.fate === 'landed' ? '#146b4a' : '#fff', lineWidth: 1.6 },
    ];
    for (const [which, line] of seen.lines.entries()) {
      context.setLineDash(which === 0 ? [] : [6, 6]);
      for (const [part, globalAlpha] of Object.entries(OPACITY)) {
        const partOf = (at: number): string => (at > upTo ? 'ahead' : line[at]!.hidden ? 'hidden' : 'flown');
        Object.assign(context, styles[which], { globalAlpha, lineJoin: 'round' });
        context.beginPath();
        for (let at = 1; at < line.length; at++) {
          if (partOf(at) !== part) continue;
          if (at === 1 || partOf(at - 1) !== part) context.moveTo(line[at - 1]!.x, line[at - 1]!.y);
          context.lineTo(line[at]!.x, line[at]!.y);
        }
        context.stroke();
      }
    }
  }
  draw();
}
