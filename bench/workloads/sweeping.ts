// An ensemble run, which compacts away the flights that have ended, against two plain simulations of the same launches.
import type { GpuSimulation } from '../../src/gpu/simulation.ts';
import { runEnsemble } from '../../src/lab/run-ensemble.ts';
import { overall } from '../../src/lab/statistics.ts';
import type { Scene } from '../../src/scene/schema.ts';
import { stateHash } from '../../src/simulation/hash.ts';
import {
  metric,
  timeInterleaved,
  ratios,
  requireCorrect,
  type BenchContext,
  type Candidate,
  type Row,
} from '../measure.ts';
import { sceneOf } from '../scenes.ts';

/** Compares two lists of fate counts, allowing each count to differ by 0.5% of the flights. */
export function requireSameFates(ensemble: number[], plain: number[]): string {
  const total = ensemble.reduce((sum, count) => sum + count);
  return requireCorrect(
    ensemble.every((count, fate) => Math.abs(count - plain[fate]!) <= 0.005 * total),
    `fate counts ${ensemble.join('/')} and ${plain.join('/')}`,
  );
}

export async function* sweepRows({ backend, count: particles }: BenchContext): AsyncGenerator<Row> {
  // A flight is up to 75,000 steps, so a software adapter gets fewer flights.
  const count = backend.hardware ? particles : particles >> 8;
  const sceneWith = (after: 'stop' | 'continue'): Scene =>
    sceneOf({ forces: { mobius: {} }, bodies: [{ type: 'edge-launch', count }], fates: { after } });
  const scene = sceneWith('stop');
  const stopping = await backend.create(scene);
  const continuing = await backend.create(sceneWith('continue'));
  let fateCounts: number[] = [];
  const ensembleRun: Candidate = {
    work: count,
    run: async () => (fateCounts = overall(await runEnsemble(backend, scene)).fates),
  };
  const plainRun = (simulation: GpuSimulation): Candidate => ({
    work: count,
    run: () => {
      simulation.reset();
      return simulation.step(Math.round(scene.duration / scene.dt));
    },
  });
  const candidates = [ensembleRun, plainRun(stopping), plainRun(continuing)] as const;
  const { rates, checkResult } = await timeInterleaved(backend.gpu, candidates, async () => {
    const plainCounts = await Promise.all([stopping.countFates(), continuing.countFates()]);
    const checks = plainCounts.map(({ fates }) => requireSameFates(fateCounts, Object.values(fates)));
    return { checked: checks.join('; '), hash: await stateHash(stopping) };
  });
  stopping.dispose();
  continuing.dispose();
  const [ensembleRates, stoppingRates, continuingRates] = rates;
  yield {
    workload: `a 300 s sweep of ${count} launches by the four exits`,
    figures: [
      metric('Halftwist', 'flights/s', ensembleRates),
      metric('without compaction: ended flights idle', 'flights/s', stoppingRates),
      metric('every flight stepped to the end', 'flights/s', continuingRates),
      metric('speedup over no compaction', '×', ratios(ensembleRates, stoppingRates), { atLeast: 3 }),
      metric('speedup over stepping to the end', '×', ratios(ensembleRates, continuingRates)),
    ],
    ...checkResult,
  };
}
