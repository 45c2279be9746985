import { ParametricGeometry } from 'three/addons/geometries/ParametricGeometry.js';
import { attribute, color, mix, texture, vec4 } from 'three/tsl';
import * as THREE from 'three/webgpu';
import { Vec3 } from '../../src/cpu/common/vector.ts';
import { StripFrame } from '../../src/cpu/forces/strip.ts';
import { eyeOf, FIELD_OF_VIEW_DEG } from '../../src/render/camera.ts';
import { legendOf } from '../../src/render/palettes.ts';
import type { Scene } from '../../src/scene/schema.ts';

/** One-pixel additive Points in two colours, from a GPU buffer of x, y, z and 0 or 1. */
function cloudOf(particles: Float32Array, { view }: Scene, depthTest: boolean) {
  const [bound, unbound] = legendOf(view).map((entry) => color(entry.colour));
  const material = new THREE.PointsNodeMaterial({
    blending: THREE.AdditiveBlending,
    transparent: true,
    depthTest,
    depthWrite: false,
  });
  material.colorNode = vec4(mix(bound, unbound, attribute('unbound', 'float')), 0.3);
  const buffer = new THREE.InterleavedBuffer(particles, 4);
  const geometry = new THREE.BufferGeometry()
    .setAttribute('position', new THREE.InterleavedBufferAttribute(buffer, 3, 0))
    .setAttribute('unbound', new THREE.InterleavedBufferAttribute(buffer, 1, 3));
  return Object.assign(new THREE.Points(geometry, material), { frustumCulled: false });
}

function stripOf({ forces }: Scene) {
  const { radius, halfWidth } = forces.mobius!;
  const surface = (along: number, across: number, point: THREE.Vector3) => {
    const frame = new StripFrame().setAzimuth(2 * Math.PI * along);
    point.copy(new Vec3().add(frame.outward, radius).add(frame.across, halfWidth * (2 * across - 1)));
  };
  return new THREE.Mesh(
    new ParametricGeometry(surface, 192, 6),
    new THREE.MeshLambertNodeMaterial({ side: THREE.DoubleSide }),
  );
}

/**
 * `bare` draws the Points alone into 8 bits a colour, where a dense cloud clips. Otherwise they are hidden
 * behind the lit strip, summed in half floats and tone-mapped. Neither has our glow, exposure or antialiasing.
 */
export function threePoints(
  renderer: THREE.WebGPURenderer,
  particles: Float32Array,
  scene: Scene,
  width: number,
  height: number,
  bare: boolean,
) {
  const camera = new THREE.PerspectiveCamera(FIELD_OF_VIEW_DEG, width / height, 1, 10_000);
  camera.up.set(0, 0, 1);
  camera.position.set(...eyeOf(scene.view.camera));
  camera.lookAt(...scene.view.camera.target);

  const world = new THREE.Scene().add(cloudOf(particles, scene, !bare));
  if (!bare) world.add(stripOf(scene), new THREE.HemisphereLight());
  const picture = new THREE.RenderTarget(width, height, { depthBuffer: false });
  const sums = new THREE.RenderTarget(width, height, {
    type: THREE.HalfFloatType,
    minFilter: THREE.NearestFilter,
    magFilter: THREE.NearestFilter,
  });
  const light = texture(sums.texture).rgb;
  const toneMap = new THREE.QuadMesh(new THREE.NodeMaterial());
  toneMap.material.fragmentNode = vec4(light.div(light.add(1)).sqrt(), 1);

  return {
    draw(): void {
      renderer.setRenderTarget(bare ? picture : sums);
      renderer.render(world, camera);
      if (bare) return;
      renderer.setRenderTarget(picture);
      toneMap.render(renderer);
    },
    read: () => renderer.readRenderTargetPixelsAsync(picture, 0, 0, width, height),
  };
}
