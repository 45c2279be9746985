import { pivotOf } from '../motion/pose.ts';
import type { Scene } from '../schema.ts';
import type { UniformValues } from '../uniform-values.ts';
import { geometryOf, motionOf, SHAPES, SHELLS, type ShapedGeometry } from './index.ts';
import { treeRowsOf } from './mesh-shape.ts';

export function tagOf(shape: string): number {
  return [...SHAPES, ...SHELLS].indexOf(shape);
}

/** The members of `Collider` in shaders/contact/collider.wgsl that place its shape. */
export function shapeUniforms({
  shape,
  origin,
  direction,
  radius,
  slabs = [],
}: ShapedGeometry): UniformValues {
  const [slabX, slabY, slabZ] = [0, 1, 2].map((axis) => slabs[axis] ?? [0, 0, 0, 0]);
  return { shape: tagOf(shape), origin, direction, radius, slabX: slabX!, slabY: slabY!, slabZ: slabZ! };
}

/** Each `Collider` of a scene, where it is placed. The meshes' trees follow one another in one texture. */
export function colliderUniforms({
  colliders,
  forces,
}: Pick<Scene, 'colliders' | 'forces'>): UniformValues[] {
  let rows = 0;
  return colliders.map((collider) => {
    const [geometry, motion, treeRow] = [geometryOf(collider, forces), motionOf(collider), rows];
    const { staticFriction, kineticFriction, restitution } = collider;
    if (geometry.mesh) rows += treeRowsOf(geometry.mesh);
    return {
      ...shapeUniforms(geometry),
      staticFriction,
      kineticFriction,
      restitution,
      treeRow,
      ...(motion && { pivot: pivotOf(motion, geometry.centre ?? geometry.origin) }),
    };
  });
}
