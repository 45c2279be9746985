import type { Setting } from '../../scene/forces/definition.ts';
import { burnOf, REST_SHARE, type Thrust } from '../../scene/forces/thrust.ts';
import type { Force } from '../field.ts';
import { Vec3 } from '../vector.ts';

export function create(thrust: Thrust, { dt }: Setting): Force {
  const [from, to] = burnOf(thrust);
  const heading = new Vec3();

  return {
    respond(field, { drift, lead }, _mass, time): void {
      const burning = Math.max(0, Math.min(time + dt / 2, to) - Math.max(time - dt / 2, from)) / dt;
      const speed = heading.copy(drift).add(field.push, lead).length();
      const acceleration = Math.max(thrust.acceleration * burning, -speed / dt);
      if (speed > REST_SHARE * drift.length()) field.push.add(heading, acceleration / speed);
    },
  };
}
