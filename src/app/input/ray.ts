import { mat4d, vec3d } from 'wgpu-matrix';
import { Vec3 } from '../../cpu/common/vector.ts';
import { eyeOf } from '../../render/camera.ts';
import type { PickQuery } from '../../render/picking.ts';
import type { Camera } from '../../scene/view.ts';

/** A ray's length, in camera distances. */
const RAY_LENGTH = 6;

/** The ray from the eye through the pointer. */
export function rayOf(camera: Camera, { position, viewProjection }: PickQuery): { eye: Vec3; ray: Vec3 } {
  const eye = new Vec3(...eyeOf(camera));
  const ray = new Vec3(...vec3d.transformMat4([...position, 0.5], mat4d.inverse(viewProjection))).add(
    eye,
    -1,
  );
  return { eye, ray: ray.scale((RAY_LENGTH * camera.distance) / ray.length()) };
}
