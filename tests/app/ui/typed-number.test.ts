import { expect, test } from 'vitest';
import { parseTypedNumber } from '../../../src/app/ui/typed-number.ts';

test.each([
  ['0,001', 0.001],
  ['1,5', 1.5],
  ['−2,25', -2.25],
  [',5', 0.5],
  ['1,5e-3', 0.0015],
  ['1234,567', 1234.567],
  ['1.000', 1],
  ['1,200,000', 1_200_000],
  ['1.200.000', 1_200_000],
  ['1 000', 1000],
  ['1\u202f000,5', 1000.5],
  ["1'000.5", 1000.5],
  ['1.234,5', 1234.5],
  ['1,234.5', 1234.5],
  [' 1 / 240 ', 1 / 240],
  ['1,5/3', 0.5],
])('%j is %d', (text, number) => {
  expect(parseTypedNumber(text, 'Mass')).toBe(number);
});

test.each(['20,000', '20.000', '20 000', '2e4'])('%j is 20000 in a box for whole numbers', (text) => {
  expect(parseTypedNumber(text, 'Particles', true)).toBe(20_000);
});

test('a comma that may be either mark is refused with both readings', () => {
  expect(() => parseTypedNumber('1,500', 'Mass')).toThrow('Mass: found "1,500", which may mean 1.5 or 1500');
});

test.each(['', 'many', '1,2,3', '1,5.2', '1,000,5', '1/0', '1 5'])('%j is refused', (text) => {
  expect(() => parseTypedNumber(text, 'Mass')).toThrow(`Mass: found "${text}"; allowed: a number`);
});
