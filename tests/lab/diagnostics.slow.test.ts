import { describe, expect, test } from 'vitest';
import { historyOf } from '../../src/lab/history.ts';
import { basinsOf, NO_START } from '../../src/lab/map/basins.ts';
import { mapStatistics, runMap } from '../../src/lab/map/map.ts';
import { planMap } from '../../src/lab/map/plan.ts';
import { runEnsemble } from '../../src/lab/run-ensemble.ts';
import { overall } from '../../src/lab/statistics.ts';
import { conditionOf } from '../../src/lab/sweep/condition.ts';
import { typicalFlights } from '../../src/lab/typical-flights.ts';
import { FLYING, INVALID, LANDED } from '../../src/simulation/fates.ts';
import { BACKENDS, sceneOf } from '../support/backends.ts';

const [cpu] = BACKENDS;

/** A particle that is thrown up at v returns after v seconds, so the flight times are uniform from 1 to 9 s. */
const thrown = (more = {}, velocity = 'v') =>
  sceneOf({
    dt: 0.02,
    duration: 7,
    forces: { custom: { potential: '2*z' } },
    bodies: [
      {
        type: 'formula',
        count: 1000,
        position: ['a', 0, 0],
        velocity: [0, 0, velocity],
        parameters: { v: 5, a: 0 },
        uniformSpread: { v: 4 },
      },
    ],
    fates: { events: [{ name: 'back', when: 'z < 0', fate: 'landed' }] },
    ...more,
  });

describe.each(BACKENDS)('on the $kind', (backend) => {
  test('the share still flying follows the distribution of the flight times', async () => {
    const { rows } = await historyOf(backend, thrown());
    // The bound is the Kolmogorov-Smirnov statistic's 99.9% point for 1,000 samples.
    for (const { time, flying } of rows)
      expect(Math.abs(flying - Math.min(1, (9 - time) / 8))).toBeLessThan(0.062);
    expect(rows.at(-1).time).toBe(7);
    expect(rows.reduce((sum, { ended }) => sum + ended, 0)).toBe(Math.round(1000 * (1 - rows.at(-1).flying)));
  });

  test("the energy error of a harmonic well is that of Verlet's closed form", async () => {
    const bodies = [{ type: 'points', positions: [[1, 0, 0]] }];
    const scene = sceneOf({ dt: 0.125, duration: 8, forces: { custom: { potential: 'r^2/2' } }, bodies });
    const { rows } = await historyOf(backend, scene);
    const rate = Math.acos(1 - 0.125 ** 2 / 2) / 0.125;
    expect(rows.length).toBeGreaterThan(10);
    for (const { time, energyError } of rows)
      expect(energyError.max).toBeCloseTo((0.125 ** 2 / 8) * Math.sin(rate * time) ** 2, 4.5);
  });

  test('the typical flight of each ending is its median one, as a whole path', async () => {
    const [flying, landed] = await typicalFlights(backend, thrown());
    expect(flying).toMatchObject({ fate: FLYING, event: 0, duration: 7, share: expect.closeTo(0.25, 0.8) });
    expect(landed).toMatchObject({ fate: LANDED, event: 1, duration: expect.closeTo(4, 0) });
    const heights = landed.points.map(([, , z]) => z);
    expect([heights[0], Math.max(...heights), heights.at(-1)]).toEqual(
      [0, landed.duration ** 2 / 4, 0].map((height) => expect.closeTo(height, 2)),
    );
  });

  test.each(['fixed', 'adaptive'])(
    'undefined starts raise no accuracy flag with %s steps, and a map leaves them out',
    async (stepping) => {
      const stiff = { forces: { custom: { potential: '2*z + x^3/1000' } }, flights: { stepping } };
      expect(overall(await runEnsemble(backend, thrown(stiff, 'sqrt(-v)')))).toMatchObject({
        fates: { [INVALID]: 1000 },
        stepTooLong: 0,
        roundingLoss: 0,
      });
      const axis = (name, from, to) => ({ path: `bodies.0.parameters.${name}`, from, to });
      const plan = planMap(thrown(stiff, 'sqrt(v)'), axis('v', -1, 3), axis('a', 0, 1), 4);
      const outcomes = await runMap(backend, plan);
      expect([...basinsOf(plan, outcomes)].map((basin) => basin === NO_START)).toEqual(
        Array.from({ length: 16 }, (_, cell) => cell % 4 === 0),
      );
      expect(overall(mapStatistics(plan, outcomes)).fates).toEqual([0, 12, 0, 0]);
    },
  );
});

describe('a condition', async () => {
  const scene = thrown();
  const statistics = await runEnsemble(cpu, scene);

  test.each([
    ['lost < 35% and 3 <= flight_time_median <= 5', true, true],
    ['lost < 0.35 && 4.5 ≤ flight_time_median ≤ 5', false, false],
    ['lost < 15% or event_back > 65 %', true, true],
    ['landing_time_max < 6', false, false],
  ])('%s: holds is %s, and surely %s', (text, holds, surely) => {
    const condition = conditionOf(text, scene, true);
    expect([condition.holds(statistics), condition.holdsSurely(statistics)]).toEqual([holds, surely]);
  });

  test('is not sure within the interval of its share, and counts the flying as asked', () => {
    const flying = overall(statistics).fates[FLYING] / 1000;
    const close = conditionOf(`lost < ${flying + 0.01}`, scene, true);
    expect([close.holds(statistics), close.holdsSurely(statistics)]).toEqual([true, false]);
    expect(conditionOf('lost == 0', scene, false).holds(statistics)).toBe(true);
  });

  test.each([
    ['lost < 5', 'a percentage such as 5%'],
    ['lots < 5%', 'Did you mean "lost"?'],
    ['lost + 1', 'found no comparison'],
  ])('%s is refused', (text, reason) => {
    expect(() => conditionOf(text, scene, true)).toThrow(reason);
  });
});
