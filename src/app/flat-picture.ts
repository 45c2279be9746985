import { vec4d } from 'wgpu-matrix';
import { Vec3 } from '../cpu/vector.ts';
import { viewProjectionOf } from '../render/camera.ts';
import { legendOf } from '../render/palettes.ts';
import type { Scene } from '../scene/schema.ts';
import { outlineOf, slats, type Project } from './flat-solids.ts';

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

/**
 * Paints the strip and a small cloud from back to front, over `trailShare` of the last picture.
 * `dots` holds x, y, z and a legend index for each particle.
 */
export function paintFlat(
  context: CanvasRenderingContext2D,
  { view, forces, colliders }: Scene,
  dots: Float32Array,
  trailShare: number,
): void {
  const { width, height } = context.canvas;
  const unit = Math.min(width, height) / 720;
  const viewProjection = viewProjectionOf(view.camera, width / height);
  const project: Project = ({ x, y, z }) => {
    const [right = 0, up = 0, , depth = 0] = vec4d.transformMat4([x, y, z, 1], viewProjection);
    return { x: (0.5 + right / (2 * depth)) * width, y: (0.5 - up / (2 * depth)) * height, depth };
  };
  const colours = legendOf(view).map(({ colour }) => spriteOf(colour));
  const size = 14 * unit * 2 ** (view.exposure / 2);

  const strokes = forces.mobius ? slats(context, forces.mobius, project, unit) : [];
  strokes.push(...colliders.flatMap((collider) => outlineOf(context, collider, view.camera, project)));
  for (let at = 0; at < dots.length; at += 4) {
    const { x, y, depth } = project(new Vec3(dots[at], dots[at + 1], dots[at + 2]));
    const sprite = colours[dots[at + 3]!];
    if (!sprite || !(depth > 0)) continue;
    const paint = (): void => {
      context.globalCompositeOperation = 'screen';
      context.drawImage(sprite, x - size / 2, y - size / 2, size, size);
    };
    strokes.push({ depth, paint });
  }

  context.globalCompositeOperation = 'source-over';
  context.lineCap = 'round';
  context.fillStyle = `rgb(7 9 23 / ${1 - trailShare})`;
  context.fillRect(0, 0, width, height);
  for (const stroke of strokes.toSorted((one, other) => other.depth - one.depth)) stroke.paint();
}
