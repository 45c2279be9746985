import { downsized } from '../../scene/downsize.ts';
import { withSimulation } from '../../simulation/backend.ts';
import { stateHash } from '../../simulation/hash.ts';
import type { Check } from '../check.ts';

const PARTICLES = 3000;
const BATCHES = [1, 2, 63, 64, 65, 1, 1304];

export const repeatability: Check = {
  name: 'repeatability',
  async run(backend, whole) {
    const scene = downsized(whole, PARTICLES);
    const total = BATCHES.reduce((sum, steps) => sum + steps);
    let count = 0;
    const hashAfter = (batches: number[], maxPartitionSize?: number): Promise<string> =>
      withSimulation(
        backend,
        scene,
        async (simulation) => {
          count = simulation.count;
          for (const steps of batches) await simulation.step(steps);
          return stateHash(simulation);
        },
        { maxPartitionSize },
      );
    const inOneGo = await hashAfter([total]);
    const divided = await hashAfter(BATCHES, Math.ceil(count / 7));
    return {
      passed: inOneGo === divided,
      summary: `hash ${inOneGo} after ${total} steps in one call, ${divided} in ${BATCHES.length} calls with split buffers`,
    };
  },
};
