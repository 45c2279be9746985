import { expect, test } from 'vitest';
import { judge } from '../../src/validate/check.ts';

test('only a bounded fraction of misses may be put down to a discontinuity', () => {
  const misses = (failing) =>
    Array.from({ length: 1000 }, (_, id) => ({ id, error: id < failing ? 2 : 0.5, tolerance: 1 }));
  expect(judge(misses(10), () => true, 0.01, '').passed).toBe(true);
  expect(judge(misses(11), () => true, 0.01, '').passed).toBe(false);
  expect(judge(misses(1), () => false, 0.01, '').passed).toBe(false);
  expect(judge([{ id: 0, error: NaN, tolerance: 1 }], () => false, 0, '').passed).toBe(false);
});

test('an empty comparison fails', () => {
  expect(judge([], () => true, 1, 'steps')).toEqual({
    passed: false,
    summary: '0 steps: the GPU gave nothing to compare',
  });
});
