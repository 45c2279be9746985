import { ForceField } from '../cpu/forces/index.ts';
import { StripFrame } from '../cpu/forces/strip.ts';
import { DEGREE, Vec3 } from '../cpu/common/vector.ts';
import type { Vector } from '../scene/fields.ts';
import type { Mobius } from '../scene/forces/mobius.ts';

export type FieldSample = [position: Vector, velocity: Vector, acceleration: Vector];

const AZIMUTHS_DEG = [20, 130, 250];

/** The reference's field in the ground, above it and outside the torus, on both faces. The points are exact in f32. */
export function fieldSamples(mobius: Mobius): FieldSample[] {
  const { radius, halfWidth, contactHeight } = mobius;
  const forces = new ForceField({ forces: { mobius }, dt: 1 });
  const heights = [
    Math.min(contactHeight || halfWidth, halfWidth) / 2,
    -0.6 * halfWidth,
    1.5 * halfWidth,
    -3 * halfWidth,
  ];
  return AZIMUTHS_DEG.flatMap((azimuthDeg, turn) =>
    heights.map((height): FieldSample => {
      const { outward, normal, across } = new StripFrame().setAzimuth(azimuthDeg * DEGREE);
      const point = new Vec3()
        .add(outward, radius)
        .add(normal, turn % 2 ? -height : height)
        .add(across, 0.3 * halfWidth);
      const position = [point.x, point.y, point.z].map((value) =>
        Math.fround(Number(value.toPrecision(4))),
      ) as Vector;
      const velocity: Vector = [1 + turn, -2, 0.5];
      const { acceleration, dragRate } = forces.sample(new Vec3(...position));
      const { x, y, z } = acceleration.add(new Vec3(...velocity), -dragRate);
      return [position, velocity, [x, y, z]];
    }),
  );
}
