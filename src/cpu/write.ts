import { FLYING } from '../simulation/fates.ts';
import type { NewStates } from '../simulation/new-states.ts';
import { azimuthOf, Vec3 } from './common/vector.ts';
import type { CpuSimulation } from './simulation.ts';
import { extendPath } from './step/records.ts';

/** Moves each particle at once, which counts toward its record, and sets it going unless it is held. */
export function writeStates(
  simulation: CpuSimulation,
  { firstId, count, position, velocity }: NewStates,
): void {
  for (let row = 0; row < count; row++) {
    const particle = simulation.particles[firstId + row]!;
    if (particle.diverged) continue;
    const place = new Vec3().load(position, row);
    if (particle.fate === FLYING) extendPath(particle, azimuthOf(particle.position), place);
    particle.position.copy(place);
    particle.goal = undefined;
    if (particle.held) {
      particle.displacement.set(0, 0, 0);
      continue;
    }
    Object.assign(particle, { inContact: false, stop: undefined });
    simulation.stepper.setVelocity(particle, new Vec3().load(velocity, row));
  }
  simulation.revision++;
}
