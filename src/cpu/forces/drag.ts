import type { Drag } from '../../scene/forces/drag.ts';
import type { Force } from '../common/field.ts';
import { Vec3 } from '../common/vector.ts';

export function create({ linear, quadratic, wind: windVector }: Drag): Force {
  const wind = new Vec3(...windVector);
  const relative = new Vec3();

  return {
    respond(field, { base: drift, leadTime: lead }, mass): void {
      // v = drift + lead a gives |u| (slowed + lead (linear + quadratic |u|)/mass) = |relative|.
      const slowed = 1 + lead * field.dragRate;
      const target = relative.copy(drift).add(field.acceleration, lead).add(wind, -slowed).length();
      const rateAt = (speed: number): number => (linear + quadratic * speed) / mass;
      // Newton's method comes down on the root from above, until rounding stops it.
      let speed = Infinity;
      for (let next = target; next < speed;) {
        speed = next;
        next -= (speed * (slowed + lead * rateAt(speed)) - target) / (slowed + lead * rateAt(2 * speed));
      }
      field.dragRate += rateAt(speed);
      field.acceleration.add(wind, rateAt(speed));
    },
  };
}
