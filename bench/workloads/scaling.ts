// Whether the cost of a particle-step stays constant as a scene grows.
import type { GpuBackend } from '../../src/gpu/backend.ts';
import type { Scene } from '../../src/scene/schema.ts';
import { stateHash } from '../../src/simulation/hash.ts';
import {
  metric,
  medianOf,
  timeInterleaved,
  ratios,
  type BenchContext,
  type Metric,
  type Row,
} from '../measure.ts';
import { orbitingCloud, squareCloth, tidalRopes } from '../scenes.ts';
import { FRAME_BATCH, requireAllMoving, steppingCandidate } from './stepping.ts';

/** The sizes are multiples of --count. */
const SERIES = [
  { name: 'free particles', sceneWith: orbitingCloud, sizes: [1, 4, 16], batch: 16 },
  { name: 'ropes', sceneWith: tidalRopes, sizes: [0.1, 0.3, 1], batch: 16 },
  { name: 'cloth', sceneWith: squareCloth, sizes: [0.1, 0.3, 1], batch: FRAME_BATCH },
];

/** The cost of a particle-step in each scene, as figures and as the values of each round. The hash is of the first scene. */
export async function costsBySize(
  backend: GpuBackend,
  scenes: Scene[],
  batch: number,
): Promise<{ figures: Metric[]; costs: number[][]; hash: string }> {
  const simulations = await Promise.all(scenes.map((scene) => backend.create(scene)));
  const candidates = simulations.map((simulation) => steppingCandidate(simulation, batch));
  const { rates, checkResult: hash } = await timeInterleaved(backend.gpu, candidates, () =>
    stateHash(simulations[0]!),
  );
  for (const simulation of simulations) {
    await requireAllMoving(simulation);
    simulation.dispose();
  }
  const costs = rates.map((rounds) => rounds.map((rate) => 1e9 / rate));
  const figures = costs.map((rounds, index) =>
    metric(`${simulations[index]!.count} particles`, 'ns a particle-step', rounds),
  );
  return { figures, costs, hash };
}

export async function* scalingRows({ backend, count }: BenchContext): AsyncGenerator<Row> {
  for (const { name, sceneWith, sizes, batch } of SERIES) {
    const scenes = sizes.map((size) => sceneWith(size * count));
    const { figures, costs, hash } = await costsBySize(backend, scenes, batch);
    const sorted = costs.toSorted((a, b) => medianOf(a) - medianOf(b));
    yield {
      workload: `cost by size: ${name}, ${batch} steps a batch`,
      figures: [
        ...figures,
        metric('highest cost ÷ lowest cost', '×', ratios(sorted.at(-1)!, sorted[0]!), { atMost: 1.3 }),
      ],
      hash,
    };
  }
}
