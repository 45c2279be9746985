import { cpuBackend } from '../../cpu/backend.ts';
import { refinedScene } from '../../lab/convergence.ts';
import { downsized, withOnlyFlights } from '../../scene/downsize.ts';
import type { Scene } from '../../scene/schema.ts';
import { hasDeepWell } from '../../simulation/accuracy/close-pass.ts';
import { FLYING, INVALID } from '../../simulation/fates.ts';
import {
  judge,
  lengthScale,
  notApplicable,
  ROUNDING_LOSS_REMEDY,
  ULP,
  worstOf,
  type Check,
  type Deviation,
} from '../check.ts';
import { finalRows, type ParticleRow } from '../sample.ts';

/** The rounding that a flight may gather, as a fraction of its scale. */
const ROUNDING = 512 * ULP;
/** A jump that rounding moves into the next step changes a flight as much as halving the steps does, or a few times more. */
const TRUNCATION_FACTOR = 2;
/** Halving the steps leaves some flights almost unchanged by chance, and rounding decides a few others. */
const EXCUSABLE_FRACTION = 0.03;
/** From this many flights on, one may be excused whatever that fraction allows. */
const FLIGHTS_FOR_AN_EXCUSE = 8;

/** The worst of a flight's errors. Each may be as large as the change that halving the reference's steps makes. */
function deviationOf(scene: Scene, found: ParticleRow, expected: ParticleRow, finer: ParticleRow): Deviation {
  const { id, fate, fateTime, maxDistance } = expected;
  if (found.fate !== fate || fate === INVALID)
    return { id, quantity: 'fate', unit: '', error: Number(found.fate !== fate), tolerance: 0 };
  const length = ROUNDING * lengthScale(scene, maxDistance);
  const compare = (
    quantity: string,
    unit: string,
    rounding: number,
    from: (row: ParticleRow) => number,
  ): Deviation => ({
    id,
    quantity,
    unit,
    error: from(found),
    tolerance: rounding + TRUNCATION_FACTOR * from(finer),
  });
  const speed = expected.velocity.length();
  return worstOf([
    compare('position', 'm', length, ({ position }) => position.distanceTo(expected.position)),
    compare('greatest distance', 'm', length, (row) => Math.abs(row.maxDistance - maxDistance)),
    compare('turns', 'turns', 0.01, ({ turns }) => Math.abs(turns - expected.turns)),
    ...(fate === FLYING
      ? []
      : [
          compare('fate time', 's', ROUNDING * (fateTime + scene.dt) + (length / speed || 0), (row) =>
            Math.abs(row.fateTime - fateTime),
          ),
        ]),
  ])!;
}

/** Compares the ends of adaptive flights, which last `steps` × dt at most, with the reference's. */
export function adaptiveFlights(flights: number, steps: number): Check {
  return {
    name: 'adaptive flights',
    async run(backend, original) {
      const scene = { ...downsized(withOnlyFlights(original), flights), duration: steps * original.dt };
      const found = await finalRows(backend, scene, flights);
      if (found.length === 0) return notApplicable('the scene has no free particles');
      const expected = await finalRows(cpuBackend, scene, flights);
      const finer = await finalRows(cpuBackend, refinedScene(scene, 1), flights);
      // A flight that is flagged, or whose fate depends on the step, has no right answer to compare with. Only a deep well
      // lets the GPU flag a flight that the reference does not.
      const isDeep = hasDeepWell(scene);
      const deviations = [...found.keys()]
        .filter((at) => !(found[at]!.stepTooLong && (isDeep || expected[at]!.stepTooLong)))
        .filter((at) => finer[at]!.fate === expected[at]!.fate)
        .map((at) => deviationOf(scene, found[at]!, expected[at]!, finer[at]!));
      if (deviations.length === 0) return notApplicable('the step is too long for every flight');
      const oneFlight = deviations.length >= FLIGHTS_FOR_AN_EXCUSE ? 1.5 / deviations.length : 0;
      const excusable = Math.max(EXCUSABLE_FRACTION, oneFlight);
      const result = judge(deviations, () => true, excusable, `flights of up to ${steps} × dt`);
      const lossy = found.filter(({ roundingLoss }) => roundingLoss).length;
      if (lossy === 0) return result;
      return { passed: false, summary: `${lossy} flights lost motion to rounding. ${ROUNDING_LOSS_REMEDY}` };
    },
  };
}
