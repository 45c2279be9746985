import { expect, test } from 'vitest';
import { unrolled } from '../../../src/gpu/shaders/unroll.ts';

const squeezed = (code: string) => code.replaceAll(/\s/g, '');

test('loops over `each` are written out, also within one another, and others stay', () => {
  const plain = 'for (var index = 0u; index < 2u; index++) { h(); }';
  const code = `const N = 2u;
    for (var eachRow = 0u; eachRow < N; eachRow++) { for (var each = 0u; each < 1u; each++) { if (a) { f(); } } g(); }
    ${plain}`;
  const row = (index: number) => `{ const eachRow = ${index}u; { const each = 0u; if (a) { f(); } } g(); }`;
  expect(squeezed(unrolled(code))).toBe(squeezed(`const N = 2u; ${row(0)} ${row(1)} ${plain}`));
});

test('a bound that is no literal is refused', () => {
  expect(() => unrolled('for (var each = 0u; each < n; each++) {}')).toThrow('n is no literal');
});
