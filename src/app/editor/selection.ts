import { vec3d } from 'wgpu-matrix';
import { ColliderSet } from '../../cpu/contact/colliders.ts';
import { isDrawnAsBalls } from '../../render/balls.ts';
import { eyeOf } from '../../render/camera.ts';
import { pickScore, type PickQuery } from '../../render/picking.ts';
import { locateParticle, muzzleOf, radiusOf } from '../../scene/bodies/index.ts';
import type { Vector } from '../../scene/fields.ts';
import type { Path } from '../../scene/json-schema.ts';
import type { Scene } from '../../scene/schema.ts';
import { rayOf } from '../input/ray.ts';
import type { Session } from '../session.ts';
import { halfWidthOf } from './site.ts';

/** A particle that lies on a solid is picked before it, up to this factor on the solid's distance. */
const SURFACE_MARGIN = 1.08;

/** Attractors and guns are too small to hit, so those near the pointer count. */
function markerAt({ bodies, forces }: Scene, pointer: PickQuery): Path | undefined {
  const markers: [Path, Vector | undefined, boolean | undefined][] = [
    ...(forces.attractors ?? []).map(({ position, hidden }, index): (typeof markers)[0] => [
      ['forces', 'attractors', index],
      position,
      hidden,
    ]),
    ...bodies.map((body, index): (typeof markers)[0] => [
      ['bodies', index],
      muzzleOf(body)?.position,
      body.hidden,
    ]),
  ];
  return markers.find(
    ([, position, hidden]) => position && !hidden && pickScore(pointer, position, false) < Infinity,
  )?.[0];
}

/** The nearest collider under the pointer, and its distance from the eye in m. */
function colliderAt(
  { colliders, forces, view }: Scene,
  pointer: PickQuery,
  time: number,
): { path?: Path; distance: number } {
  const { eye, ray } = rayOf(view.camera, pointer);
  const distances = colliders.map((collider) =>
    collider.hidden
      ? Infinity
      : new ColliderSet({ colliders: [collider], forces }, { time, dt: 0 }).cast(eye, ray, 0) *
          ray.length() || Infinity,
  );
  const distance = Math.min(...distances);
  return distance < Infinity ? { path: ['colliders', distances.indexOf(distance)], distance } : { distance };
}

/** Selects the body, collider or attractor under the pointer, or nothing. */
export async function selectAt(session: Session, pointer: PickQuery): Promise<void> {
  await session.settled();
  const { scene, run } = session;
  const marker = markerAt(scene, pointer);
  // A dense cloud leaves no empty place to click, so a second click deselects too.
  const select = (path?: Path): void =>
    session.select(path?.join() === session.selection?.join() ? undefined : path);
  if (marker) return select(marker);
  // A ball is picked by its centre, so the pointer reaches as far as the largest is wide.
  const ballRadius = scene.bodies.reduce(
    (most, body) => Math.max(most, isDrawnAsBalls(body, scene) ? radiusOf(body) : 0),
    0,
  );
  const reach = Math.max(
    1,
    (ballRadius * session.framing.scale) / halfWidthOf(scene.view.camera) / Math.max(...pointer.radius),
  );
  const radius = pointer.radius.map((value) => reach * value) as PickQuery['radius'];
  const hit = await session.engine.pick({ ...pointer, radius, includesGenerated: true });
  if (session.run !== run) return;
  const collider = colliderAt(scene, pointer, session.time);
  const isInFront =
    hit && vec3d.distance(hit.position, eyeOf(scene.view.camera)) < SURFACE_MARGIN * collider.distance;
  select(isInFront ? ['bodies', locateParticle(scene.bodies, hit.id).bodyIndex] : collider.path);
}
