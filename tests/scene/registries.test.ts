import { expect, test } from 'vitest';
import { bodySchema } from '../../src/scene/bodies/index.ts';
import { colliderSchema, SHAPES } from '../../src/scene/colliders/index.ts';
import { accumulatorsOf, columnsFor } from '../../src/simulation/columns.ts';
import { forceNames } from '../../src/scene/forces/index.ts';

const SOURCES = import.meta.glob('../../{src,shaders}/**/*.{ts,wgsl}', {
  eager: true,
  query: '?raw',
  import: 'default',
});
const sources = Object.entries(SOURCES).map(([path, text]) => [path.replace('../../', ''), text]);
const typesOf = (union) => union.options.map(({ shape }) => shape.type.value);

/** The names of the files in a folder that declare a function. */
function implementations(folder, declaration) {
  return sources
    .filter(([path, text]) => path.startsWith(folder) && declaration.test(text))
    .map(([path]) => /([\w-]+)\.\w+$/.exec(path)[1].replaceAll('_', '-'))
    .toSorted();
}

test.each([
  ['force', forceNames(), 'forces/', /^fn (sample|response)\(/m, /^export function create\(/m],
  ['body', typesOf(bodySchema), 'bodies/', /^fn initialState\(/m, /^export function initialState\(/m],
  [
    'accumulator',
    accumulatorsOf([...columnsFor('snapshot'), ...columnsFor('checkpoint')]),
    'accumulators/',
    /^fn restart\([^]*^fn update\(/m,
    /^export function restart\([^]*^export function update\(/m,
  ],
  [
    'shape',
    SHAPES,
    'contact/shapes/',
    /^fn signedDistance\([^]*^fn meshPoint\(/m,
    /^export function signedDistance\(/m,
  ],
])('every registered %s has a shader and a CPU twin, and no other does', (_, names, folder, wgsl, twin) => {
  // The shaders of the custom force and the formula body are made from their formulas.
  expect(implementations(`shaders/${folder}`, wgsl)).toEqual(
    names.filter((name) => name !== 'custom' && name !== 'formula').toSorted(),
  );
  expect(implementations(`src/cpu/${folder}`, twin)).toEqual(names.toSorted());
});

test('no code branches on the type of a body or a collider', () => {
  const type = `'(${[...typesOf(bodySchema), ...typesOf(colliderSchema)].join('|')})'`;
  const comparison = new RegExp(`\\btype [!=]== ${type}|switch \\([^)]*\\btype\\)[^]*case ${type}`);
  expect(comparison.test("body.type !== 'cloth'")).toBe(true);
  expect(comparison.test("switch (body.type) { case 'cloth'")).toBe(true);
  expect(sources.filter(([, text]) => comparison.test(text)).map(([path]) => path)).toEqual([]);
});

test('only the Möbius force and the bodies that start on it import the strip', () => {
  const core =
    /^(shaders\/(?!draw|forces|bodies|lyapunov\/forces)|src\/(gpu|simulation|cpu\/(?!forces|bodies)))/;
  const checked = sources.filter(([path]) => core.test(path));
  expect(checked.length).toBeGreaterThan(50);
  expect(checked.filter(([, text]) => /^import .*(strip|mobius)/im.test(text)).map(([path]) => path)).toEqual(
    [],
  );
});
