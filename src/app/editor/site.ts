// Chooses where a new object goes, and the size and speed that suit the scene there.
import { vec3d } from 'wgpu-matrix';
import { Vec3 } from '../../cpu/common/vector.ts';
import { ColliderSet } from '../../cpu/contact/colliders.ts';
import { ForceField } from '../../cpu/forces/index.ts';
import { axesOf, FIELD_OF_VIEW_DEG } from '../../render/camera.ts';
import type { Vector } from '../../scene/fields.ts';
import { placementOf, sum } from '../../scene/placement.ts';
import { listedEntries, type Scene } from '../../scene/schema.ts';
import type { Camera } from '../../scene/view.ts';

/** The places that are tried in turn: right and up from the camera's target, in half widths of the picture. */
const PLACES = [0.4, 0, -0.4, 0.65].flatMap((up) => [0, 0.45, -0.45].map((right) => [right, up] as const));
/** A place is free if it is this far from everything else, in the same unit. */
const CLEARANCE = 0.28;
/** Without a force, a particle crosses half the picture in this many real seconds. */
const CROSSING_SECONDS = 3;
/** An object's own motion takes at least this many steps to cross half the picture. */
const MIN_CROSSING_STEPS = 12;

export interface Site {
  scene: Scene;
  at: Vector;
  /** Half the width of the picture at the camera's target, in m. */
  size: number;
  /** The level unit vector that points right in the picture. */
  right: Vector;
  /** A speed that is worth watching, in m/s. */
  speed: number;
  /** The particles for a generated body. */
  count: number;
}

export function halfWidthOf({ distance }: Camera): number {
  return distance * Math.tan((FIELD_OF_VIEW_DEG * Math.PI) / 360);
}

/** Rounds a position or a length to about a hundredth of the picture, or with `digits` finer, so that it reads well. */
export function snapped(value: number, size: number, digits = 2): number {
  const unit = 10 ** (Math.round(Math.log10(size)) - digits);
  return Number((Math.round(value / unit) * unit).toPrecision(12)) + 0;
}

/** The distance to the nearest collider, the strip or another object's points, in m. It is negative inside a collider. */
function clearanceAt(scene: Scene, position: Vector): number {
  const [point, colliders] = [new Vec3(...position), new ColliderSet(scene)];
  const depth = colliders.nearestOutside(point, 0).distanceTo(point);
  const { mobius } = scene.forces;
  const others = listedEntries(scene).flatMap(([list, entries]) =>
    entries.slice(-64).flatMap((_, index, tried) => {
      const placement = placementOf(scene, [...list, entries.length - tried.length + index]);
      return placement ? [placement.centre, ...placement.points.map((each) => each.position)] : [];
    }),
  );
  return Math.min(
    depth > 0 ? -depth : colliders.distanceToSurface(point, 0),
    mobius ? Math.hypot(Math.hypot(point.x, point.y) - mobius.radius, point.z) - mobius.halfWidth : Infinity,
    ...others.map((other) => vec3d.distance(other, position)),
  );
}

export function siteIn(scene: Scene, count: number): Site {
  const { camera, playbackSpeed } = scene.view;
  const [size, { right, up }] = [halfWidthOf(camera), axesOf(camera)];
  const places = PLACES.map(([across, above]) => {
    const at = sum(sum(camera.target, right, across * size), up, above * size).map((value) =>
      snapped(value, size),
    ) as Vector;
    return { at, clearance: Math.min(clearanceAt(scene, at), CLEARANCE * size) };
  });
  const { at } = places.reduce((best, place) => (place.clearance > best.clearance ? place : best));
  const acceleration = new ForceField(scene).sample(new Vec3(...at)).acceleration.length();
  const speed = Math.sqrt(acceleration * size) || size / (CROSSING_SECONDS * playbackSpeed);
  return { scene, at, size, right, count, speed: Math.min(speed, size / (MIN_CROSSING_STEPS * scene.dt)) };
}
