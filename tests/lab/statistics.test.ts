import { expect, test } from 'vitest';
import { uniforms } from '../../src/cpu/common/random.ts';
import { basinMetricsOf } from '../../src/lab/map/basins.ts';
import { summarize, percent, quantile, wilson } from '../../src/lab/statistics.ts';
import { builtInScene } from '../../src/scene/catalogue.ts';
import { emptyOutcomes } from '../../src/simulation/outcomes.ts';
import { statisticsOf } from '../../src/simulation/statistics.ts';

const random = (index: number) => uniforms({ seed: 1, bodyIndex: 0, index, life: 0 }, 0)[0];

// Newcombe (1998), table I.
test.each([
  [81, 263, 0.2553, 0.3662],
  [15, 148, 0.0624, 0.1605],
  [0, 20, 0, 0.1611],
  [1, 29, 0.0061, 0.1718],
])("Wilson's interval for %i of %i", (hits, trials, low, high) => {
  expect(wilson(hits, trials)).toEqual({
    value: hits / trials,
    low: expect.closeTo(low, 4),
    high: expect.closeTo(high, 4),
  });
});

test('a rare fraction does not read as none', () => {
  expect([0, 3e-6, 0.0004, 0.744].map(percent)).toEqual(['0.0%', '0.0003%', '0.04%', '74.4%']);
});

test('quantiles are within a bin of the true ones, and count only the flights that have the measure', () => {
  const times = Float32Array.from({ length: 3000 }, (_, at) => 300 ** random(at));
  const fate = Uint8Array.from(times, (_, at) => at % 4);
  const { other } = statisticsOf(
    {
      ...emptyOutcomes(3000, builtInScene('throw')),
      fate,
      fateTime: times,
      maxDistance: times,
      turns: times.map((time) => -time),
    },
    { type: 'cloud' },
    0,
  );
  for (const [measure, fates] of Object.entries({
    flightTime: [1, 2],
    landingTime: [1],
    maxDistance: [0, 1, 2],
    turns: [0, 1, 2],
  })) {
    const sorted = times.filter((_, at) => fates.includes(fate[at])).toSorted();
    for (const fraction of [0.1, 0.5, 0.9])
      expect(
        Math.abs(
          quantile(other.measures[measure], fraction) / sorted[Math.ceil(fraction * sorted.length) - 1] - 1,
        ),
      ).toBeLessThan(1 / 64);
    expect(summarize(other)[measure].max).toBe(Number(sorted.at(-1).toPrecision(5)));
  }
});

test('quantiles hold from the least f32 to the greatest, for turns of either sign, and 0 stays 0', () => {
  const values = Float32Array.from({ length: 4000 }, (_, at) =>
    at < 100 ? 0 : 2 ** (277 * random(at) - 149),
  );
  const turns = values.map((value, at) => (at % 2 ? value : -value));
  const histogram = statisticsOf(
    { ...emptyOutcomes(4000, builtInScene('throw')), turns },
    { type: 'cloud' },
    0,
  ).other.measures.turns;
  for (const [rank, exact] of [...values.toSorted().entries()].filter(([at]) => at % 37 === 0))
    expect(Math.abs(quantile(histogram, (rank + 0.5) / 4000) - exact)).toBeLessThanOrEqual(exact / 64);
});

const pattern = (size: number, fateAt) =>
  basinMetricsOf(
    Uint8Array.from({ length: size * size }, (_, cell) => fateAt(cell % size, Math.floor(cell / size), cell)),
    size,
  );

test('one fate has no entropy and no boundary', () => {
  expect(pattern(100, () => 1)).toEqual({
    basinEntropy: 0,
    boundaryEntropy: null,
    uncertaintyExponent: null,
  });
  expect(pattern(2, (x) => x)).toEqual({
    basinEntropy: null,
    boundaryEntropy: null,
    uncertaintyExponent: null,
  });
});

test('a straight boundary and a circle have the exponent 1', () => {
  const entropy = -(0.4 * Math.log(0.4) + 0.6 * Math.log(0.6));
  expect(pattern(500, (x) => Number(x < 252))).toEqual({
    basinEntropy: expect.closeTo(entropy / 100, 12),
    boundaryEntropy: expect.closeTo(entropy, 12),
    uncertaintyExponent: expect.closeTo(1, 1),
  });
  expect(pattern(500, (x, y) => Number(Math.hypot(x - 250, y - 250) < 170)).uncertaintyExponent).toBeCloseTo(
    1,
    1,
  );
});

test('noise of three fates has the exponent 0, and the entropy ln 3 less the bias of 25 flights', () => {
  const { basinEntropy, uncertaintyExponent } = pattern(500, (_x, _y, cell) => Math.floor(3 * random(cell)));
  expect(basinEntropy).toBeCloseTo(Math.log(3) - 2 / 50, 2);
  expect(uncertaintyExponent).toBeCloseTo(0, 2);
});

test('a boundary on a Cantor set has the exponent 1 − ln 2/ln 3', () => {
  // Each gap of the middle-thirds set takes its fate from its depth and its place.
  const fateAt = (place: number, depth = 0) => {
    const third = Math.floor(3 * place);
    return third === 1 || depth > 20 ? depth % 3 : fateAt(3 * place - third, depth + 1);
  };
  const column = Array.from({ length: 2048 }, (_, x) => fateAt((x + 0.5) / 2048));
  expect(
    Math.abs(pattern(2048, (x) => column[x]).uncertaintyExponent - (1 - Math.LN2 / Math.log(3))),
  ).toBeLessThan(0.05);
});
