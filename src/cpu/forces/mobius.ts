import type { Mobius } from '../../scene/forces/mobius.ts';
import type { Force } from '../common/force.ts';
import { azimuthOf, Vec3 } from '../common/vector.ts';
import { StripCoordinates } from './strip.ts';

export function create(mobius: Mobius): Force {
  const { law, gm, hookeRate, halfWidth, targetHeight } = mobius;
  const { surfaceGravity, contactHeight, groundRate, surfaceDrag } = mobius;
  const up = new Vec3();
  const toTarget = new Vec3();
  const meridian = new Vec3();
  const [here, nearby] = [new StripCoordinates(), new StripCoordinates()];

  return {
    addTo(sample): void {
      const coordinates = ((sample.surface ??= new StripCoordinates()) as StripCoordinates).locate(
        mobius,
        sample.position,
        sample.azimuth,
      );
      const height = Math.abs(coordinates.height);
      up.copy(coordinates.normal).scale(Math.sign(coordinates.height));
      const range = toTarget.copy(up).scale(targetHeight).add(coordinates.offset, -1).length();

      let rate = hookeRate;
      if (law === 'hooke') {
        sample.potential += (hookeRate * range * range) / 2;
      } else {
        rate = range > 0 ? gm / (range * range * range) : 0;
        sample.potential -= gm / Math.max(range, Number.EPSILON);
      }
      sample.attraction.add(toTarget, rate);

      if (!coordinates.inside) {
        sample.acceleration.add(toTarget, rate);
        if (law === 'hooke') sample.fieldRate = Math.max(sample.fieldRate, hookeRate);
        else sample.limitStep(gm, range);
      } else if (coordinates.touching) {
        sample.acceleration.add(up, groundRate * (contactHeight - height) - surfaceGravity);
        sample.dragRate += surfaceDrag;
      } else {
        sample.acceleration.add(up, -surfaceGravity);
        const fade = 1 - height / halfWidth;
        sample.dragRate += surfaceDrag * fade * fade * fade * fade;
      }
    },

    // With the azimuth φ, the axial distance ρ and s = (p − c)·w, h = (ρ − R) cos φ/2 − z sin φ/2 has the derivatives
    // h′ = v·n − s φ′/2 and h″ = (a + ρ φ′² e)·n − φ′ v·w − h φ′²/4 − s φ″/2, where ρ φ″ = a·t − 2 ρ′ φ′.
    stepLimit(limit, { surface, position }, { velocity, acceleration }): void {
      const { outward, normal, across, offset, height, inside } = surface as StripCoordinates;
      const axisDistance = Math.sqrt(position.x ** 2 + position.y ** 2);
      const radialSpeed = velocity.dot(outward);
      limit.jumpAcross(axisDistance, -radialSpeed, acceleration);
      if (axisDistance === 0) return;

      const spin = (position.x * velocity.y - position.y * velocity.x) / axisDistance ** 2;
      const inMeridian = acceleration + axisDistance * spin ** 2;
      meridian.set(radialSpeed * outward.x, radialSpeed * outward.y, velocity.z);
      limit.jumpAtSphere(offset, halfWidth, meridian, inMeridian);

      const sideways = offset.dot(across);
      const climb = velocity.dot(normal) - (sideways * spin) / 2;
      const spinUp = (acceleration + 2 * Math.abs(radialSpeed * spin)) / axisDistance;
      const twist =
        Math.abs(spin * velocity.dot(across)) +
        (Math.abs(height) * spin ** 2) / 4 +
        (Math.abs(sideways) * spinUp) / 2;
      const gap = Math.abs(height) - (inside ? contactHeight : 0);
      limit.jumpAcross(gap, -Math.sign(height) * climb, inMeridian + twist);
      limit.rateSquared += spin ** 2 + (inside ? (climb / halfWidth) ** 2 : 0);
    },

    switches(position, _time, near): number[] {
      here.locate(mobius, position, azimuthOf(position));
      const height = here.height * Math.sign(here.normal.dot(nearby.setAzimuth(azimuthOf(near)).normal));
      return [halfWidth - here.distance, height, Math.abs(height) - contactHeight];
    },

    distanceToDiscontinuity({ surface, position }): number {
      const strip = surface as StripCoordinates;
      const height = Math.abs(strip.height);
      const toWall = Math.abs(strip.distance - halfWidth);
      const toGround = strip.inside ? Math.abs(height - contactHeight) : Infinity;
      return Math.min(height, toWall, toGround, Math.hypot(position.x, position.y));
    },
  };
}
