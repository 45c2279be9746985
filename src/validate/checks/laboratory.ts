import { cpuBackend } from '../../cpu/backend.ts';
import { runEnsemble } from '../../lab/run-ensemble.ts';
import { runMap } from '../../lab/map/map.ts';
import { planMap } from '../../lab/map/plan.ts';
import { overall, quantile } from '../../lab/statistics.ts';
import { downsized, withOnlyFlights } from '../../scene/downsize.ts';
import type { Scene } from '../../scene/schema.ts';
import { withSimulation } from '../../simulation/backend.ts';
import { FLYING } from '../../simulation/fates.ts';
import { runSteps } from '../../simulation/run.ts';
import { notApplicable, type Check } from '../check.ts';

const PARTICLES = 2048;
const STEPS = 2000;
const COPY_STEPS = 500;
/** The fraction of fates that may differ, since two kernels may round differently and rounding decides a few fates. */
const MISMATCH_FRACTION = 0.005;
/** The relative width of a histogram's bin. */
const QUANTILE_TOLERANCE = 1 / 64;
const MAP_SIZE = 16;

/**
 * Compares the ensemble runner, with its compaction and reduction, with an ordinary simulation on the same backend. Both
 * take fixed steps.
 */
export const ensembleStatistics: Check = {
  name: 'tallies',
  async run(backend, original) {
    const scene: Scene = {
      ...downsized(withOnlyFlights(original), PARTICLES),
      duration: STEPS * original.dt,
      flights: undefined,
    };
    const { fates, measures } = overall(await runEnsemble(backend, scene, { unperturbed: true }));
    const { fate, maxDistance, count } = await withSimulation(backend, scene, async (simulation) => {
      await runSteps(simulation, STEPS);
      return simulation.read();
    });
    if (count === 0) return notApplicable('the scene has no free particles');
    const expected = fates.map((_, code) => fate.filter((each) => each === code).length);
    const distances = maxDistance.filter(Number.isFinite).toSorted();
    const median = measures.maxDistance ? quantile(measures.maxDistance, 0.5) : NaN;
    const exactQuantile = (fraction: number): number =>
      distances[Math.max(0, Math.ceil(fraction * distances.length) - 1)]!;
    const medianAgrees =
      distances.length === 0 ||
      (median >= exactQuantile(0.5 - MISMATCH_FRACTION) * (1 - QUANTILE_TOLERANCE) &&
        median <= exactQuantile(0.5 + MISMATCH_FRACTION) * (1 + QUANTILE_TOLERANCE));
    const medianSummary =
      distances.length === 0
        ? 'no distance is finite'
        : `the median distance ${medianAgrees ? 'agrees' : 'differs'}`;
    return {
      passed:
        medianAgrees &&
        fates.every((flights, code) => Math.abs(flights - expected[code]!) <= MISMATCH_FRACTION * count),
      summary: `fate counts ${fates.join('/')} as an ensemble and ${expected.join('/')} as an ordinary simulation; ${medianSummary}`,
    };
  },
};

/** Checks that copies from perturbed starts end as their flights do. The scene must not be chaotic within 2 s. */
export const perturbedCopies: Check = {
  name: 'perturbed copies',
  async run(backend, original) {
    const scene = { ...downsized(original, PARTICLES), duration: COPY_STEPS * original.dt };
    const { transitions, diverged } = overall(await runEnsemble(backend, scene)).perturbation!;
    const copies = transitions.reduce((sum, each) => sum + each);
    const allowed = Math.floor(2 * MISMATCH_FRACTION * copies);
    return {
      passed: copies > 0 && diverged <= allowed,
      summary: `${copies} copies from perturbed starts: ${diverged} end otherwise than their flights (${allowed} allowed)`,
    };
  },
};

/**
 * Compares a small map, whose parameters differ from flight to flight, with the reference. The scene needs an edge
 * launch.
 */
export const fateMap: Check = {
  name: 'fate map',
  async run(backend, scene) {
    const plan = planMap(
      scene,
      { path: 'azimuthDeg', from: 0, to: 720 },
      { path: 'forces.mobius.gm', from: 50, to: 300 },
      MAP_SIZE,
    );
    const [found, expected] = [await runMap(backend, plan), await runMap(cpuBackend, plan)];
    const differing = [...expected.fate.keys()].filter(
      (cell) =>
        found.fate[cell] !== expected.fate[cell] ||
        Math.abs(found.fateTime[cell]! - expected.fateTime[cell]!) > 10 * scene.dt,
    );
    const [ended, allowed] = [
      expected.fate.filter((fate) => fate !== FLYING).length,
      Math.floor(2 * MISMATCH_FRACTION * MAP_SIZE ** 2),
    ];
    return {
      passed: differing.length <= allowed,
      summary: `${MAP_SIZE ** 2} flights, of which ${ended} end: ${differing.length} differ in fate or by ten steps in time (${allowed} allowed)`,
    };
  },
};
