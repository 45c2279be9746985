import { ParametricGeometry } from 'three/addons/geometries/ParametricGeometry.js';
import { attribute, color, mix, texture, vec4 } from 'three/tsl';
import * as THREE from 'three/webgpu';
import { Vec3 } from '../../src/cpu/common/vector.ts';
import { StripFrame } from '../../src/cpu/forces/strip.ts';
import { eyeOf, FIELD_OF_VIEW_DEG } from '../../src/render/camera.ts';
import { legendOf } from '../../src/render/palettes.ts';
import type { Scene } from '../../src/scene/schema.ts';

/** One-pixel additive Points. Each particle is x, y, z, and then 0 if it is bound or 1 if it is not. */
function createPoints(particles: Float32Array, { view }: Scene, depthTest: boolean): THREE.Points {
  const [bound, unbound] = legendOf(view).map((entry) => color(entry.colour));
  const material = new THREE.PointsNodeMaterial({
    blending: THREE.AdditiveBlending,
    transparent: true,
    depthTest,
    depthWrite: false,
  });
  material.colorNode = vec4(mix(bound!, unbound!, attribute('unbound', 'float')), 0.3);
  const buffer = new THREE.InterleavedBuffer(particles, 4);
  const geometry = new THREE.BufferGeometry()
    .setAttribute('position', new THREE.InterleavedBufferAttribute(buffer, 3, 0))
    .setAttribute('unbound', new THREE.InterleavedBufferAttribute(buffer, 1, 3));
  return Object.assign(new THREE.Points(geometry, material), { frustumCulled: false });
}

function createStrip({ forces }: Scene): THREE.Mesh {
  const { radius, halfWidth } = forces.mobius!;
  const surface = (along: number, across: number, point: THREE.Vector3): void => {
    const frame = new StripFrame().setAzimuth(2 * Math.PI * along);
    point.copy(new Vec3().add(frame.outward, radius).add(frame.across, halfWidth * (2 * across - 1)));
  };
  return new THREE.Mesh(
    new ParametricGeometry(surface, 192, 6),
    new THREE.MeshLambertNodeMaterial({ side: THREE.DoubleSide }),
  );
}

export interface ThreePoints {
  draw(): void;
  /** Returns the last frame as RGBA bytes. */
  read(): Promise<ArrayLike<number>>;
}

/**
 * With `pointsOnly`, draws only the Points, into 8 bits per channel, where a dense cloud clips. Otherwise the Points are
 * depth-tested against the lit strip, accumulated in half floats and tone-mapped. Neither mode has Halftwist's bloom,
 * automatic exposure or antialiasing.
 */
export function threePoints(
  renderer: THREE.WebGPURenderer,
  particles: Float32Array,
  scene: Scene,
  width: number,
  height: number,
  pointsOnly: boolean,
): ThreePoints {
  const camera = new THREE.PerspectiveCamera(FIELD_OF_VIEW_DEG, width / height, 1, 10_000);
  camera.up.set(0, 0, 1);
  camera.position.set(...eyeOf(scene.view.camera));
  camera.lookAt(...scene.view.camera.target);

  const world = new THREE.Scene().add(createPoints(particles, scene, !pointsOnly));
  if (!pointsOnly) world.add(createStrip(scene), new THREE.HemisphereLight());
  const outputTarget = new THREE.RenderTarget(width, height, { depthBuffer: false });
  const hdrTarget = new THREE.RenderTarget(width, height, {
    type: THREE.HalfFloatType,
    minFilter: THREE.NearestFilter,
    magFilter: THREE.NearestFilter,
  });
  const radiance = texture(hdrTarget.texture).rgb;
  const toneMapMaterial = new THREE.NodeMaterial();
  toneMapMaterial.fragmentNode = vec4(radiance.div(radiance.add(1)).sqrt(), 1);
  const toneMap = new THREE.QuadMesh(toneMapMaterial);

  return {
    draw(): void {
      renderer.setRenderTarget(pointsOnly ? outputTarget : hdrTarget);
      renderer.render(world, camera);
      if (pointsOnly) return;
      renderer.setRenderTarget(outputTarget);
      toneMap.render(renderer);
    },
    read: () => renderer.readRenderTargetPixelsAsync(outputTarget, 0, 0, width, height),
  };
}
