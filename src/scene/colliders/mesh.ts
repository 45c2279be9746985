import * as z from 'zod';
import { listing, quantity, type Vector } from '../fields.ts';
import { MESH_UNITS, meshFields, requireSoundMesh } from '../mesh/fields.ts';
import { axesOf, rotated, type Axes } from '../motion/axes.ts';
import { motionSchema } from '../motion/schema.ts';
import { defineCollider, type Slab } from './definition.ts';
import { surface } from './fields.ts';
import { meshShapeOf } from './mesh-shape.ts';

const schema = z
  .strictObject({
    type: z.literal('mesh'),
    ...listing,
    ...meshFields,
    thickness: quantity(
      0,
      { min: 0 },
      {
        title: 'Thickness',
        unit: 'm',
        slider: [0, 1],
        description: 'Of its wall, which reaches half as far to either side of each face.',
      },
    ),
    ...surface,
    motion: motionSchema,
  })
  .superRefine(requireSoundMesh)
  .meta({
    title: 'Mesh',
    description:
      'A wall of triangles and quads of any shape, open or closed, that stops particles from both sides.',
  });

export const mesh = defineCollider({
  schema,
  shape: 'mesh',
  geometry(collider) {
    const { unit, up, rotationDeg, position, thickness } = collider;
    const [shape, scale] = [meshShapeOf(collider), collider.scale * MESH_UNITS[unit]];
    const axes = axesOf([up === 'y' ? 90 : 0, 0, 0]).map((axis) =>
      rotated(axesOf(rotationDeg), axis),
    ) as Axes;
    return {
      origin: rotated(axes, shape.middle).map((value, axis) => position[axis]! + scale * value) as Vector,
      direction: [0, 0, 0],
      radius: scale * shape.radius,
      slabs: [scale, thickness / 2, 0].map((length, at): Slab => [...axes[at]!, length]),
      centre: position,
      mesh: shape,
    };
  },
});
