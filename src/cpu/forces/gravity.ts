import type { Gravity } from '../../scene/forces/gravity.ts';
import type { Force } from '../common/field.ts';
import { Vec3 } from '../common/vector.ts';

export function create(gravity: Gravity): Force {
  const acceleration = new Vec3(...gravity.acceleration);
  return {
    addTo(field): void {
      field.acceleration.add(acceleration);
    },
  };
}
