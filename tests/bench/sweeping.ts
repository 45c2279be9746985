import type { GpuBackend } from '../../src/gpu/backend.ts';
import { flyScene } from '../../src/lab/fly-scene.ts';
import { overall } from '../../src/lab/statistics.ts';
import { parseScene } from '../../src/scene/parse.ts';
import { stateHash } from '../../src/simulation/hash.ts';
import { race, requireAgreement, type Comparison } from './measure.ts';

const PEERS = {
  continue: 'Halftwist stepping every particle to the end',
  stop: 'Halftwist without compaction, where a particle that has stopped only idles',
};

export async function compareSweeping(
  backend: GpuBackend,
  count: number,
  after: keyof typeof PEERS,
): Promise<Comparison> {
  const scene = parseScene({
    version: 1,
    forces: { mobius: {} },
    bodies: [{ type: 'edge-launch', count }],
    fates: { after },
  });
  const plain = await backend.create(scene);
  let tallied: number[] = [];
  const rates = await race(
    backend.gpu.device,
    count,
    async () => (tallied = overall(await flyScene(backend, scene)).fates),
    () => {
      plain.reset();
      return plain.step(scene.duration / scene.dt);
    },
  );
  const stepped = Object.values((await plain.census()).fates);
  const agreement = requireAgreement(
    tallied.every((flights, fate) => Math.abs(flights - stepped[fate]) <= 0.005 * count),
    `fates ${tallied.join('/')} and ${stepped.join('/')}`,
  );
  const hash = await stateHash(plain);
  plain.dispose();
  return {
    workload: `a 300 s sweep of ${count} launches by the four exits`,
    unit: 'flights/s',
    peer: PEERS[after],
    ...rates,
    agreement,
    hash,
  };
}
