import { vec4d } from 'wgpu-matrix';
import { cached } from '../../core/cache.ts';
import { Vec3 } from '../../cpu/common/vector.ts';
import { CENTRED, eyeOf, viewProjectionOf, type FramedCamera, type Framing } from '../camera.ts';
import { lightColourOf, keyLightOf } from '../lights.ts';
import { stripHalfThickness, visibleColliders } from '../visible-colliders.ts';
import { colourOfChannel, legendOf, rgbOf } from '../palettes.ts';
import { eventNamesOf } from '../../scene/fates.ts';
import { lightsOf } from '../../scene/forces/index.ts';
import type { Scene } from '../../scene/schema.ts';
import type { Camera } from '../../scene/view.ts';
import { brightnessOf } from './cloth.ts';
import type { DrawList } from './draw-list.ts';
import { meshDrawables } from './mesh.ts';
import { colliderDrawables, stripDrawables, type Project } from './solids.ts';

/** With 8 bits a colour, a gentler fade would never finish. Long trails are therefore faded only every few frames. */
const MAX_TRAIL_DECAY = 0.9;

const SKY_RGB = '7 9 23';

/** The framing of each canvas's last frame, which a copy of its trails has to undo. */
const framings = new WeakMap<object, Framing | undefined>();

const sprites = new Map<string, OffscreenCanvas>();

/** A particle's or a light's sprite: a bright core in a faint halo. */
function spriteOf(colour: string): OffscreenCanvas {
  const existing = sprites.get(colour);
  if (existing) return existing;
  const sprite = new OffscreenCanvas(32, 32);
  const context = sprite.getContext('2d')!;
  const gradient = context.createRadialGradient(16, 16, 0, 16, 16, 16);
  for (const [offset, alpha] of [
    [0.15, 'ff'],
    [0.3, '30'],
    [1, '00'],
  ] as const)
    gradient.addColorStop(offset, colour + alpha);
  context.fillStyle = gradient;
  context.fillRect(0, 0, 32, 32);
  sprites.set(colour, sprite);
  return sprite;
}

/** A shaded ball that fills its square. */
function ballSpriteOf(colour: string): OffscreenCanvas {
  return cached(ballSpriteOf, colour, () => {
    const context = new OffscreenCanvas(128, 128).getContext('2d')!;
    const shading = context.createRadialGradient(44, 40, 0, 58, 56, 74);
    shading.addColorStop(0, 'white');
    shading.addColorStop(0.25, colour);
    shading.addColorStop(
      1,
      `rgb(${rgbOf(colour)
        .map((part) => 255 * 0.4 * part)
        .join(' ')})`,
    );
    context.fillStyle = shading;
    context.arc(64, 64, 64, 0, 2 * Math.PI);
    context.fill();
    return context.canvas;
  });
}

/** Fades the last frame to the fraction `trailDecay`, and draws the solids and particles over it from back to front. */
function drawFrame(
  context: CanvasRenderingContext2D,
  scene: Scene,
  { dots, lines, triangles = [], balls = [] }: DrawList,
  time: number,
  trailDecay: number,
): void {
  const { view, forces } = scene;
  const { width, height } = context.canvas;
  const pixelScale = Math.min(width, height) / 720;
  const viewProjection = viewProjectionOf(view.camera, width / height);
  const project: Project = ({ x, y, z }) => {
    const [right = 0, up = 0, , depth = 0] = vec4d.transformMat4([x, y, z, 1], viewProjection);
    return { x: (0.5 + right / (2 * depth)) * width, y: (0.5 - up / (2 * depth)) * height, depth };
  };
  const legend = legendOf(view, eventNamesOf(scene));
  const isSparse = dots.length + lines.length + triangles.length < 100;
  const size = (isSparse ? 44 : 14) * pixelScale * 2 ** (view.exposure / 2);

  const lights = lightsOf(forces, time);
  const drawables = forces.mobius
    ? stripDrawables(
        context,
        forces.mobius,
        project,
        pixelScale,
        new Vec3(...keyLightOf(lights)),
        stripHalfThickness(scene),
      )
    : [];
  const addSprite = (position: Vec3, colour: string, diameterAt: (depth: number) => number): void => {
    const { x, y, depth } = project(position);
    const draw = (): void => {
      context.globalCompositeOperation = 'screen';
      context.drawImage(
        spriteOf(colour),
        x - diameterAt(depth) / 2,
        y - diameterAt(depth) / 2,
        diameterAt(depth),
        diameterAt(depth),
      );
    };
    if (depth > 0) drawables.push({ depth, draw });
  };
  for (const light of lights)
    addSprite(
      new Vec3(...light.position),
      lightColourOf(light),
      (depth) => pixelScale * Math.max(40, (8000 * light.radius) / depth),
    );
  drawables.push(
    ...visibleColliders(scene, time).flatMap((collider) =>
      collider.mesh
        ? meshDrawables(context, collider, project)
        : colliderDrawables(context, collider, view.camera, project),
    ),
  );
  for (const [from, to, channel] of lines) {
    const [start, end] = [project(new Vec3(...from)), project(new Vec3(...to))];
    if (!(start.depth > 0 && end.depth > 0)) continue;
    const draw = (): void => {
      context.globalCompositeOperation = 'source-over';
      context.strokeStyle = colourOfChannel(legend, channel);
      context.lineWidth = (isSparse ? 3 : 1.5) * pixelScale;
      context.beginPath();
      context.moveTo(start.x, start.y);
      context.lineTo(end.x, end.y);
      context.stroke();
    };
    drawables.push({ depth: Math.min(start.depth, end.depth), draw });
  }
  const [eye, keyLight] = [eyeOf(view.camera), keyLightOf(lights)];
  for (const [corners, channel] of triangles) {
    const points = corners.map((corner) => project(new Vec3(...corner)));
    if (!points.every(({ depth }) => depth > 0)) continue;
    const brightness = 255 * brightnessOf(corners, eye, keyLight);
    const rgb = rgbOf(colourOfChannel(legend, channel)).map((part) => part * brightness);
    const draw = (): void => {
      context.globalCompositeOperation = 'source-over';
      context.fillStyle = context.strokeStyle = `rgb(${rgb.join(' ')})`;
      // The outline closes the seams that antialiasing leaves between neighbours.
      context.lineWidth = 1;
      context.lineJoin = 'round';
      context.beginPath();
      for (const { x, y } of points) context.lineTo(x, y);
      context.closePath();
      context.fill();
      context.stroke();
    };
    drawables.push({ depth: Math.min(...points.map(({ depth }) => depth)), draw });
  }
  // A ball's width on the screen is its width in m times this, over its depth.
  const focalLength = (height / 2) * Math.hypot(viewProjection[1]!, viewProjection[5]!, viewProjection[9]!);
  for (const [centre, radius, channel] of balls) {
    const { x, y, depth } = project(new Vec3(...centre));
    const half = Math.max((radius * focalLength) / depth, 1.5 * pixelScale);
    const draw = (): void => {
      context.globalCompositeOperation = 'source-over';
      context.drawImage(
        ballSpriteOf(colourOfChannel(legend, channel)),
        x - half,
        y - half,
        2 * half,
        2 * half,
      );
    };
    if (depth > 0) drawables.push({ depth: depth - radius, draw });
  }
  for (const [x, y, z, channel] of dots)
    addSprite(new Vec3(x, y, z), colourOfChannel(legend, channel), () => size);

  context.globalCompositeOperation = 'source-over';
  context.lineCap = 'round';
  context.fillStyle = `rgb(${SKY_RGB} / ${1 - trailDecay})`;
  context.fillRect(0, 0, width, height);
  for (const drawable of drawables.toSorted((a, b) => b.depth - a.depth)) drawable.draw();
}

/** The fallback renderer for browsers without WebGPU, which draws on a 2D canvas. */
export class CanvasRenderer {
  private readonly context: CanvasRenderingContext2D;
  private lastFrame: { time: number; camera?: Camera } = { time: 0 };
  /** The simulated time up to which the trails have been faded, in s. */
  private fadedUntil = 0;
  private hasCopiedTrails = false;

  constructor(context: CanvasRenderingContext2D) {
    this.context = context;
  }

  /** Copies another canvas that shows the same view, so that the next frame continues its trails. */
  copyTrailsFrom(source: HTMLCanvasElement, { view }: Scene): void {
    const { width, height } = this.context.canvas;
    const framing = framings.get(source) ?? CENTRED;
    const scale = Math.min(width, height) / Math.min(source.width, source.height) / framing.scale;
    const [scaledWidth, scaledHeight] = [scale * source.width, scale * source.height];
    this.hasCopiedTrails = view.trails > 0;
    this.context.fillStyle = `rgb(${SKY_RGB})`;
    this.context.fillRect(0, 0, width, height);
    this.context.drawImage(
      source,
      (width - (1 + framing.x) * scaledWidth) / 2,
      (height - (1 - framing.y) * scaledHeight) / 2,
      scaledWidth,
      scaledHeight,
    );
  }

  draw(scene: Scene, drawList: DrawList, time: number): void {
    const { camera, trails } = scene.view;
    const continues = trails > 0 && time > this.lastFrame.time && camera === this.lastFrame.camera;
    const decay = continues ? Math.exp((this.fadedUntil - time) / trails) : Number(this.hasCopiedTrails);
    const fades = decay <= MAX_TRAIL_DECAY;
    if (fades || !continues) this.fadedUntil = time;
    this.lastFrame = { time, camera };
    framings.set(this.context.canvas, (camera as FramedCamera).framing);
    drawFrame(this.context, scene, drawList, time, fades ? decay : 1);
  }
}
