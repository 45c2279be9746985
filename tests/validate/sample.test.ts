import { expect, test } from 'vitest';
import { sampleOf } from '../../src/validate/sample.ts';

test('a sample holds the first and last particle of every partition', () => {
  const partitions = [
    { firstId: 0, count: 900_001 },
    { firstId: 900_001, count: 1 },
    { firstId: 900_002, count: 333_333 },
  ];
  const ids = sampleOf({ partitions, count: 1_233_335 }, 100).flatMap(({ firstId, count }) =>
    Array.from({ length: count }, (_, at) => firstId + at),
  );
  expect(ids).toEqual(expect.arrayContaining([0, 900_000, 900_001, 900_002, 1_233_334]));
  expect(ids).toEqual([...new Set(ids)].toSorted((one, other) => one - other));
});
