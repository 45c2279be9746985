import { vec4d } from 'wgpu-matrix';
import { Vec3 } from '../../cpu/common/vector.ts';
import { viewProjectionOf } from '../camera.ts';
import { lightColourOf, keyLightOf } from '../lights.ts';
import { visibleColliders } from '../visible-colliders.ts';
import { legendOf } from '../palettes.ts';
import { lightsOf } from '../../scene/forces/index.ts';
import type { Scene } from '../../scene/schema.ts';
import type { Camera } from '../../scene/view.ts';
import type { DrawList } from './draw-list.ts';
import { outlineOf, slats, type Project } from './solids.ts';

/** A slower fade would never finish in a canvas's 8 bits. */
const MAX_TRAIL_SHARE = 0.9;

const SKY = '7 9 23';

const sprites = new Map<string, OffscreenCanvas>();

/** A bright core in a faint halo. */
function spriteOf(colour: string): OffscreenCanvas {
  const known = sprites.get(colour);
  if (known) return known;
  const sprite = new OffscreenCanvas(32, 32);
  const context = sprite.getContext('2d')!;
  const glow = context.createRadialGradient(16, 16, 0, 16, 16, 16);
  for (const [at, alpha] of [
    [0.15, 'ff'],
    [0.3, '30'],
    [1, '00'],
  ] as const)
    glow.addColorStop(at, colour + alpha);
  context.fillStyle = glow;
  context.fillRect(0, 0, 32, 32);
  sprites.set(colour, sprite);
  return sprite;
}

/** Paints the solids and a small cloud from back to front, over `trailShare` of the last picture. */
function paintFlat(
  context: CanvasRenderingContext2D,
  scene: Scene,
  { dots, lines }: DrawList,
  time: number,
  trailShare: number,
): void {
  const { view, forces } = scene;
  const { width, height } = context.canvas;
  const unit = Math.min(width, height) / 720;
  const viewProjection = viewProjectionOf(view.camera, width / height);
  const project: Project = ({ x, y, z }) => {
    const [right = 0, up = 0, , depth = 0] = vec4d.transformMat4([x, y, z, 1], viewProjection);
    return { x: (0.5 + right / (2 * depth)) * width, y: (0.5 - up / (2 * depth)) * height, depth };
  };
  const colours = legendOf(view).map(({ colour }) => colour);
  const few = dots.length + lines.length < 100;
  const size = (few ? 44 : 14) * unit * 2 ** (view.exposure / 2);

  const lights = lightsOf(forces, time);
  const strokes = forces.mobius
    ? slats(context, forces.mobius, project, unit, new Vec3(...keyLightOf(lights)))
    : [];
  const glow = (place: Vec3, colour: string, across: (depth: number) => number): void => {
    const { x, y, depth } = project(place);
    const paint = (): void => {
      context.globalCompositeOperation = 'screen';
      context.drawImage(
        spriteOf(colour),
        x - across(depth) / 2,
        y - across(depth) / 2,
        across(depth),
        across(depth),
      );
    };
    if (depth > 0) strokes.push({ depth, paint });
  };
  for (const light of lights)
    glow(
      new Vec3(...light.position),
      lightColourOf(light),
      (depth) => unit * Math.max(40, (8000 * light.radius) / depth),
    );
  strokes.push(
    ...visibleColliders(scene).flatMap((collider) => outlineOf(context, collider, view.camera, project)),
  );
  for (const [from, to, channel] of lines) {
    const [start, end] = [project(new Vec3(...from)), project(new Vec3(...to))];
    if (!(start.depth > 0 && end.depth > 0)) continue;
    const paint = (): void => {
      context.globalCompositeOperation = 'source-over';
      context.strokeStyle = colours[channel]!;
      context.lineWidth = (few ? 3 : 1.5) * unit;
      context.beginPath();
      context.moveTo(start.x, start.y);
      context.lineTo(end.x, end.y);
      context.stroke();
    };
    strokes.push({ depth: Math.min(start.depth, end.depth), paint });
  }
  for (const [x, y, z, channel] of dots) glow(new Vec3(x, y, z), colours[channel]!, () => size);

  context.globalCompositeOperation = 'source-over';
  context.lineCap = 'round';
  context.fillStyle = `rgb(${SKY} / ${1 - trailShare})`;
  context.fillRect(0, 0, width, height);
  for (const stroke of strokes.toSorted((one, other) => other.depth - one.depth)) stroke.paint();
}

/** Paints frame after frame, each over what is left of the last. */
export class CanvasRenderer {
  private readonly context: CanvasRenderingContext2D;
  private painted: { time: number; camera?: Camera } = { time: 0 };
  private inherits = false;

  constructor(context: CanvasRenderingContext2D) {
    this.context = context;
  }

  /** The next frame keeps the trails of another picture of the same view. */
  copyTrailsFrom(other: HTMLCanvasElement, { view }: Scene): void {
    const { width, height } = this.context.canvas;
    const scale = Math.min(width, height) / Math.min(other.width, other.height);
    const [across, down] = [scale * other.width, scale * other.height];
    this.inherits = view.trails > 0;
    this.context.fillStyle = `rgb(${SKY})`;
    this.context.fillRect(0, 0, width, height);
    this.context.drawImage(other, (width - across) / 2, (height - down) / 2, across, down);
  }

  draw(scene: Scene, marks: DrawList, time: number): void {
    const { camera, trails } = scene.view;
    const continues = trails > 0 && time > this.painted.time && camera === this.painted.camera;
    const kept = continues ? Math.exp((this.painted.time - time) / trails) : Number(this.inherits);
    this.painted = { time, camera };
    paintFlat(this.context, scene, marks, time, Math.min(kept, MAX_TRAIL_SHARE));
  }
}
