import { stateHash } from '../../src/simulation/hash.ts';
import { figure, medianOf, race, ratios, type Bench, type Row } from '../measure.ts';
import { orbiting, squareCloth, tidalRopes } from '../scenes.ts';
import { FRAME_BATCH, requireAllMoving, stepping } from './stepping.ts';

/** Sizes are multiples of the benchmark's count. */
const SERIES = [
  { name: 'free particles', sceneWith: orbiting, sizes: [1, 4, 16], batch: 16 },
  { name: 'ropes', sceneWith: tidalRopes, sizes: [0.1, 0.3, 1], batch: 16 },
  { name: 'cloth', sceneWith: squareCloth, sizes: [0.1, 0.3, 1], batch: FRAME_BATCH },
];

export async function* scalingRows({ backend, count }: Bench): AsyncGenerator<Row> {
  for (const { name, sceneWith, sizes, batch } of SERIES) {
    const simulations = await Promise.all(sizes.map((size) => backend.create(sceneWith(size * count))));
    const sides = simulations.map((simulation) => stepping(simulation, batch));
    const { rates, findings: hash } = await race(backend.gpu, sides, () => stateHash(simulations[0]));
    for (const simulation of simulations) {
      await requireAllMoving(simulation);
      simulation.dispose();
    }
    const costs = rates.map((rounds) => rounds.map((rate) => 1e9 / rate));
    const sorted = costs.toSorted((one, other) => medianOf(one) - medianOf(other));
    yield {
      workload: `cost by size: ${name}, ${batch} steps a batch`,
      figures: [
        ...costs.map((rounds, at) =>
          figure(`${simulations[at].count} particles`, 'ns a particle-step', rounds),
        ),
        figure('dearest against cheapest', '×', ratios(sorted.at(-1)!, sorted[0]), { atMost: 1.3 }),
      ],
      hash,
    };
  }
}
