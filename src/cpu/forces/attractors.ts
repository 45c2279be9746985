import type { Attractors } from '../../scene/forces/attractors.ts';
import type { Force } from '../common/field.ts';
import { Vec3 } from '../common/vector.ts';

export function create(attractors: Attractors): Force {
  const places = attractors.map(({ position }) => new Vec3(...position));
  const offset = new Vec3();

  return {
    addTo(field): void {
      for (const [index, { gm, softening }] of attractors.entries()) {
        const distance = offset.copy(places[index]!).add(field.position, -1).length();
        // A micrometre of softening keeps the centre itself finite.
        const range = Math.sqrt(distance ** 2 + softening ** 2 + 1e-12);
        field.acceleration.add(offset, gm / range ** 3);
        field.attraction.add(offset, gm / range ** 3);
        field.potential -= gm / range;
      }
    },
  };
}
