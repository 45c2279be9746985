import type { Backend } from '../../simulation/backend.ts';
import {
  bytesPerParticle,
  SAVED_PRECISION,
  savedRanges,
  savedStateView,
  type SavedState,
} from '../../simulation/saved-state.ts';
import type { Simulation } from '../../simulation/simulation.ts';

async function* statesOf(simulation: Simulation, kind: Backend['kind']): AsyncGenerator<SavedState> {
  const [{ scene }, precision] = [simulation, SAVED_PRECISION[kind]];
  for (const range of savedRanges(scene.bodies)) {
    const bytes = range.count * bytesPerParticle(scene, scene.bodies[range.bodyIndex]!, precision);
    const state = savedStateView(new ArrayBuffer(bytes), range, scene, precision);
    await simulation.save(state);
    yield state;
  }
}

/** Gives a new simulation of the same scene the original's clock and particles, so that it goes on bit for bit. */
export function copyState(original: Simulation, copy: Simulation, kind: Backend['kind']): Promise<void> {
  const { steps, epochStep, epochTime } = original.clock;
  return copy.restore({ steps, epochStep, epochTime }, statesOf(original, kind));
}
