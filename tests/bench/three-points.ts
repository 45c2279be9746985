import { attribute, color, mix, vec4 } from 'three/tsl';
import {
  AdditiveBlending,
  BufferGeometry,
  InterleavedBuffer,
  InterleavedBufferAttribute,
  PerspectiveCamera,
  Points,
  PointsNodeMaterial,
  RenderTarget,
  type WebGPURenderer,
} from 'three/webgpu';
import { eyeOf, FIELD_OF_VIEW_DEG } from '../../src/render/camera.ts';
import { legendOf } from '../../src/render/palettes.ts';
import type { View } from '../../src/scene/view.ts';

/**
 * One-pixel additive Points in two colours, from a GPU buffer of x, y, z and 0 or 1. It is spared
 * the strip, the depth test, the glow and the exposure.
 */
export function threePoints(
  renderer: WebGPURenderer,
  particles: Float32Array,
  view: View,
  width: number,
  height: number,
) {
  const [bound, unbound] = legendOf(view).map((entry) => color(entry.colour));
  const material = new PointsNodeMaterial({
    blending: AdditiveBlending,
    transparent: true,
    depthTest: false,
    depthWrite: false,
  });
  material.colorNode = vec4(mix(bound, unbound, attribute('unbound', 'float')), 0.3);

  const geometry = new BufferGeometry();
  const buffer = new InterleavedBuffer(particles, 4);
  geometry.setAttribute('position', new InterleavedBufferAttribute(buffer, 3, 0));
  geometry.setAttribute('unbound', new InterleavedBufferAttribute(buffer, 1, 3));
  const points = new Points(geometry, material);
  points.frustumCulled = false;

  const camera = new PerspectiveCamera(FIELD_OF_VIEW_DEG, width / height, 1, 10_000);
  camera.up.set(0, 0, 1);
  camera.position.set(...eyeOf(view.camera));
  camera.lookAt(...view.camera.target);
  const target = new RenderTarget(width, height, { depthBuffer: false });

  return {
    draw(): void {
      renderer.setRenderTarget(target);
      renderer.render(points, camera);
    },
    read: () => renderer.readRenderTargetPixelsAsync(target, 0, 0, width, height),
  };
}
