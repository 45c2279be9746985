// The kernels of the Poincaré section and of the energy error, against the reference.
import { cpuBackend } from '../../cpu/backend.ts';
import { recordSection, sectionFormulaOf } from '../../lab/section/recorder.ts';
import { quantile } from '../../lab/statistics.ts';
import type { Scene } from '../../scene/schema.ts';
import { withSimulation, type Backend } from '../../simulation/backend.ts';
import { CROSSING_WIDTH } from '../../simulation/section.ts';
import type { Check } from '../check.ts';

const STEPS = 300;
const SURFACE = 'sin(x) + z/9';
/** A crossing's time may differ by this fraction of a step. Without interpolation it would differ by half of one. */
const TIME_TOLERANCE = 0.05;
/** Two of a histogram's bins. */
const QUANTILE_TOLERANCE = 1 / 32;

interface Observed {
  /** Each crossing's particle and time, in that order. */
  crossings: [id: number, time: number][];
  medianError: number;
}

function observe(backend: Backend, scene: Scene): Promise<Observed> {
  return withSimulation(backend, scene, async (simulation) => {
    const crossings: Observed['crossings'] = [];
    const formula = sectionFormulaOf(SURFACE, scene, 'Section');
    const recorder = await recordSection(backend, simulation, formula, (rows) => {
      for (let at = 0; at < rows.length; at += CROSSING_WIDTH) crossings.push([rows[at]!, rows[at + 1]!]);
    });
    await recorder.step(STEPS).finally(() => recorder.dispose());
    const errors = await (await backend.ensembleRunner()).energyErrors(simulation);
    return {
      crossings: crossings.toSorted(([id, time], [otherId, otherTime]) => id - otherId || time - otherTime),
      medianError: errors ? quantile(errors, 0.5) : NaN,
    };
  });
}

/** The scene must record the energy, and its forces must change that by far more than rounding does. */
export const diagnostics: Check = {
  name: 'section and energy error',
  async run(backend, scene) {
    const [found, expected] = [await observe(backend, scene), await observe(cpuBackend, scene)];
    const agreeing = expected.crossings.filter(([id, time], at) => {
      const [foundId, foundTime = NaN] = found.crossings[at] ?? [];
      return foundId === id && Math.abs(foundTime - time) < TIME_TOLERANCE * scene.dt;
    }).length;
    const total = Math.max(found.crossings.length, expected.crossings.length);
    const errorAgrees = Math.abs(found.medianError / expected.medianError - 1) < QUANTILE_TOLERANCE;
    return {
      passed: total > 0 && agreeing === total && errorAgrees,
      summary: `${agreeing} of ${total} crossings agree in ${STEPS} steps; the median energy error ${errorAgrees ? 'agrees' : 'differs'}`,
    };
  },
};
