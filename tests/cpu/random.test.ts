import { expect, test } from 'vitest';
import { uniforms } from '../../src/cpu/common/random.ts';

test('the generator of format 1 never changes', () => {
  const words = uniforms({ seed: 1, bodyIndex: 2, index: 3, life: 4 }, 1).map((value) => value * 2 ** 24);
  expect(words).toEqual([766766, 3258816, 11797758, 10927812]);
});

test('neighbouring indices, lives and lanes are independent', () => {
  const draw = (index, life = 0) => uniforms({ seed: 1, bodyIndex: 0, index, life }, 0);
  const pairs = [
    (i) => [draw(i)[0], draw(i + 1)[0]],
    (i) => [draw(i)[0], draw(i, 1)[0]],
    (i) => [draw(i)[0], draw(i)[2]],
  ];
  for (const pair of pairs) {
    const cells = new Float64Array(1024);
    for (let index = 0; index < 102_400; index++) {
      const [one, other] = pair(index);
      cells[32 * Math.floor(32 * one) + Math.floor(32 * other)]++;
    }
    // χ² with 1023 degrees of freedom has a standard deviation of 45.
    expect(Math.abs(cells.reduce((sum, count) => sum + (count - 100) ** 2 / 100, 0) - 1023)).toBeLessThan(
      180,
    );
  }
});
