import { flyScene } from '../../src/lab/fly-scene.ts';
import { overall } from '../../src/lab/statistics.ts';
import { stateHash } from '../../src/simulation/hash.ts';
import { figure, race, ratios, requireAgreement, type Bench, type Row } from '../measure.ts';
import { sceneOf } from '../scenes.ts';

export function requireSameFates(tallied: number[], stepped: number[]): string {
  const count = tallied.reduce((sum, flights) => sum + flights);
  return requireAgreement(
    tallied.every((flights, fate) => Math.abs(flights - stepped[fate]) <= 0.005 * count),
    `fates ${tallied.join('/')} and ${stepped.join('/')}`,
  );
}

export async function* sweepRows({ backend, count: particles }: Bench): AsyncGenerator<Row> {
  // A flight is 75,000 steps.
  const count = backend.hardware ? particles : particles >> 8;
  const scenes = ['stop', 'continue'].map((after) =>
    sceneOf({ forces: { mobius: {} }, bodies: [{ type: 'edge-launch', count }], fates: { after } }),
  );
  const peers = await Promise.all(scenes.map((scene) => backend.create(scene)));
  let tallied: number[] = [];
  const runs = [
    async () => (tallied = overall(await flyScene(backend, scenes[0])).fates),
    ...peers.map((peer) => () => {
      peer.reset();
      return peer.step(Math.round(peer.scene.duration / peer.scene.dt));
    }),
  ];
  const sides = runs.map((run) => ({ run, work: count }));
  const { rates, findings } = await race(backend.gpu, sides, async () => {
    const censuses = await Promise.all(peers.map((peer) => peer.countFates()));
    const checks = censuses.map(({ fates }) => requireSameFates(tallied, Object.values(fates)));
    return { checked: checks.join('; '), hash: await stateHash(peers[0]) };
  });
  for (const peer of peers) peer.dispose();
  const [compacted, idling, unstopped] = rates;
  yield {
    workload: `a 300 s sweep of ${count} launches by the four exits`,
    figures: [
      figure('Halftwist', 'flights/s', compacted),
      figure('without compaction: ended flights idle', 'flights/s', idling),
      figure('every flight stepped to the end', 'flights/s', unstopped),
      figure('against no compaction', '×', ratios(compacted, idling), { atLeast: 3 }),
      figure('against stepping to the end', '×', ratios(compacted, unstopped)),
    ],
    ...findings,
  };
}
