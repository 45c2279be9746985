import type { Gravity } from '../../scene/forces/gravity.ts';
import type { Force } from '../field.ts';
import { Vec3 } from '../vector.ts';

export function create(gravity: Gravity): Force {
  const acceleration = new Vec3(...gravity.acceleration);
  return {
    addTo(field): void {
      field.push.add(acceleration);
    },
  };
}
