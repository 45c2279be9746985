import { cpuBackend } from '../../src/cpu/backend.ts';
import { stateHash } from '../../src/simulation/hash.ts';
import { figure, race, type Bench, type Row } from '../measure.ts';
import { orbiting, squareCloth, tidalRopes } from '../scenes.ts';

const [COUNT, STEPS] = [4096, 16];
const SCENES = { 'free particles': orbiting, ropes: tidalRopes, cloth: squareCloth };

export async function* referenceRows({ backend }: Bench): AsyncGenerator<Row> {
  const simulations = await Promise.all(
    Object.values(SCENES).map((sceneWith) => cpuBackend.create(sceneWith(COUNT))),
  );
  const sides = simulations.map((simulation) => ({ work: COUNT * STEPS, run: () => simulation.step(STEPS) }));
  const { rates, findings: hash } = await race(backend.gpu, sides, () => stateHash(simulations[0]));
  yield {
    workload: `the f64 CPU reference on one core, ${COUNT} particles`,
    figures: Object.keys(SCENES).map((name, at) => figure(name, 'particle-steps/s', rates[at])),
    hash,
  };
}
