import type { Gravity } from '../../scene/forces/gravity.ts';
import type { Force } from '../common/force.ts';
import { Vec3 } from '../common/vector.ts';

export function create(gravity: Gravity): Force {
  const acceleration = new Vec3(...gravity.acceleration);
  return {
    addTo(sample): void {
      sample.acceleration.add(acceleration);
      sample.localPotential -= acceleration.dot(sample.position);
    },
  };
}
