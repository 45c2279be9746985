import type { ForceContext } from '../../scene/forces/definition.ts';
import { orbitOf, type Sun } from '../../scene/forces/sun.ts';
import type { Force } from '../common/field.ts';
import { Vec3 } from '../common/vector.ts';

export function create(sun: Sun, setting: ForceContext): Force {
  const { gm, distance } = sun;
  const { rate, share } = orbitOf(sun, setting);
  const [place, offset] = [new Vec3(), new Vec3()];

  return {
    addTo(field, time): void {
      place.set(distance * Math.cos(rate * time), distance * Math.sin(rate * time), 0);
      const range = Math.max(offset.copy(place).add(field.position, -1).length(), 1e-9 * distance);
      offset.scale(gm / range ** 3).add(place, -gm / distance ** 3);
      field.acceleration.add(offset);
      field.tidalAcceleration.add(offset);
      field.externalPotential -= gm / range;
      field.frameVelocity.add(offset.set(-place.y, place.x, 0), -share * rate);
    },
  };
}
