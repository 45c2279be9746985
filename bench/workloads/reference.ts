// The `cpu` workload: the throughput of the f64 reference backend.
import { cpuBackend } from '../../src/cpu/backend.ts';
import { stateHash } from '../../src/simulation/hash.ts';
import { metric, timeInterleaved, type BenchContext, type Row } from '../measure.ts';
import { orbitingCloud, squareCloth, tidalRopes } from '../scenes.ts';

const [COUNT, STEPS] = [4096, 16];
const SCENES = { 'free particles': orbitingCloud, ropes: tidalRopes, cloth: squareCloth };

export async function* referenceRows({ backend }: BenchContext): AsyncGenerator<Row> {
  const simulations = await Promise.all(
    Object.values(SCENES).map((sceneWith) => cpuBackend.create(sceneWith(COUNT))),
  );
  const candidates = simulations.map((simulation) => ({
    work: COUNT * STEPS,
    run: () => simulation.step(STEPS),
  }));
  const { rates, checkResult: hash } = await timeInterleaved(backend.gpu, candidates, () =>
    stateHash(simulations[0]!),
  );
  yield {
    workload: `the f64 CPU reference on one core, ${COUNT} particles`,
    figures: Object.keys(SCENES).map((name, index) => metric(name, 'particle-steps/s', rates[index]!)),
    hash,
  };
}
