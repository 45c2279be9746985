import type { Mobius } from '../../scene/forces/mobius.ts';
import type { Force } from '../common/field.ts';
import { Vec3 } from '../common/vector.ts';

export function create(mobius: Mobius): Force {
  const { law, gm, hookeRate, halfWidth, targetHeight } = mobius;
  const { surfaceGravity, contactHeight, groundRate, surfaceDrag } = mobius;
  const up = new Vec3();
  const toTarget = new Vec3();

  return {
    addTo(field): void {
      const place = field.strip.locate(mobius, field.position, field.azimuth);
      const height = Math.abs(place.height);
      up.copy(place.normal).scale(Math.sign(place.height));
      const range = toTarget.copy(up).scale(targetHeight).add(place.offset, -1).length();

      let rate = hookeRate;
      if (law === 'hooke') {
        field.potential += (hookeRate * range * range) / 2;
      } else {
        rate = range > 0 ? gm / (range * range * range) : 0;
        field.potential -= gm / Math.max(range, Number.EPSILON);
      }
      field.attraction.add(toTarget, rate);

      if (!place.inside) {
        field.acceleration.add(toTarget, rate);
      } else if (place.touching) {
        field.acceleration.add(up, groundRate * (contactHeight - height) - surfaceGravity);
        field.dragRate += surfaceDrag;
      } else {
        field.acceleration.add(up, -surfaceGravity);
        const fade = 1 - height / halfWidth;
        field.dragRate += surfaceDrag * fade * fade * fade * fade;
      }
    },

    distanceToDiscontinuity({ strip, position }): number {
      const height = Math.abs(strip.height);
      const toWall = Math.abs(strip.distance - halfWidth);
      const toGround = strip.inside ? Math.abs(height - contactHeight) : Infinity;
      return Math.min(height, toWall, toGround, Math.hypot(position.x, position.y));
    },
  };
}
