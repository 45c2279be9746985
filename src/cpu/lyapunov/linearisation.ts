// The derivatives of the forces by finite differences, so that they share nothing with the GPU's analytic ones.
import { ForceSample } from '../common/force.ts';
import { Vec3 } from '../common/vector.ts';
import type { ForceField } from '../forces/index.ts';
import type { SteppedProperties } from '../common/accumulator.ts';

/** A difference is taken over this fraction of a vector's scale, plus the floor. */
const [RELATIVE_OFFSET, OFFSET_FLOOR] = [1e-6, 1e-9];
const AXES = ['x', 'y', 'z'] as const;

/** Three columns, each the derivative by one component. */
export type Slopes = Vec3[];

const sample = new ForceSample();

export function accelerationAt(properties: SteppedProperties, position: Vec3, velocity: Vec3): Vec3 {
  const { acceleration, dragRate } = properties.forcesAtVelocity(position, velocity, sample);
  return new Vec3().copy(acceleration).add(velocity, -dragRate);
}

function moved(point: Vec3, axis: (typeof AXES)[number], offset: number): Vec3 {
  const result = new Vec3().copy(point);
  result[axis] += offset;
  return result;
}

/** Central differences. One that would straddle a jump is taken on the smooth side alone. */
export function slopesOf(vectorAt: (point: Vec3) => Vec3, point: Vec3, scale: number): Slopes {
  const [centre, offset] = [vectorAt(point), RELATIVE_OFFSET * scale + OFFSET_FLOOR];
  return AXES.map((axis) => {
    const [ahead, behind] = [offset, -offset].map((each) =>
      vectorAt(moved(point, axis, each))
        .add(centre, -1)
        .scale(1 / each),
    ) as [Vec3, Vec3];
    const shorter = ahead.length() < behind.length() ? ahead : behind;
    return ahead.distanceTo(behind) > shorter.length() ? shorter : ahead.add(behind).scale(1 / 2);
  });
}

export function applied(slopes: Slopes, { x, y, z }: Vec3): Vec3 {
  return new Vec3().add(slopes[0]!, x).add(slopes[1]!, y).add(slopes[2]!, z);
}

/** Where a step passes a surface on which a force jumps. A neighbour at an offset does so `lead` · offset steps sooner. */
export interface Crossing {
  fraction: number;
  lead: Vec3;
}

export function crossingOf(
  forces: ForceField,
  start: Vec3,
  shift: Vec3,
  time: number,
  dt: number,
): Crossing | undefined {
  const before = forces.switches(start, time, start);
  if (before.length === 0) return undefined;
  const after = forces.switches(new Vec3().copy(start).add(shift), time + dt, start);
  const which = before.findIndex((value, at) => (value < 0 ? after[at]! >= 0 : value >= 0 && after[at]! < 0));
  if (which < 0) return undefined;
  const change = after[which]! - before[which]!;
  const fraction = -before[which]! / change;
  const valueAt = (point: Vec3): Vec3 => new Vec3(forces.switches(point, time + fraction * dt, start)[which]);
  const gradient = slopesOf(
    valueAt,
    new Vec3().copy(start).add(shift, fraction),
    start.length() + shift.length(),
  );
  return { fraction, lead: new Vec3(...gradient.map(({ x }) => x / change)) };
}
