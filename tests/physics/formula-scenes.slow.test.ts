// The built-in scenes that are made of formulas, against other solvers. The numbers come from DOP853 at a tolerance of
// 10⁻¹², in SciPy 1.18 and galpy 1.12, with equations that were derived apart from the scenes' formulas.
import { describe, expect, test } from 'vitest';
import { runEnsemble } from '../../src/lab/run-ensemble.ts';
import { eventShares, overall } from '../../src/lab/statistics.ts';
import { builtInScene } from '../../src/scene/catalogue.ts';
import { withCount, withSettings } from '../../src/scene/edit.ts';
import { eventNamesOf } from '../../src/scene/fates.ts';
import { FLYING, LANDED } from '../../src/simulation/fates.ts';
import { BACKENDS, distance, gpuBackend, simulate } from '../support/backends.ts';

/** The scene at an eighth of its step, with one particle for each set of its body's parameters. */
function withStarts(name: string, starts: object[], settings: string[] = []) {
  const scene = withSettings(builtInScene(name), [...settings, 'fates.after=stop']);
  const [body] = scene.bodies;
  const bodies = starts.map((start) => ({
    ...body,
    name: undefined,
    count: 1,
    parameters: { ...body.parameters, ...start },
    uniformSpread: {},
    normalSpread: {},
  }));
  return { ...scene, dt: scene.dt / 8, bodies, view: {} };
}

describe.each(BACKENDS)('on the $kind', (backend) => {
  test('Hénon–Heiles: each start leaves by the exit and at the time that SciPy finds', async () => {
    const cases = [
      [0.2, 0, 'north', 4.85485],
      [-0.3, 0, 'north', 6.45502],
      [0, -0.3, 'east', 10.66255],
      [0.25, 0.25, 'east', 7.53415],
      [0, 0.9, 'north', 9.67419],
      [0.1, 0.5, 'east', 15.30634],
      // The well has threefold symmetry, so this is the first start turned by 120°.
      [-0.1, 0.1 * Math.sqrt(3), 'west', 4.85485],
    ];
    const scene = withStarts(
      'henon-heiles',
      cases.map(([x0, y0]) => ({ x0, y0 })),
    );
    const rows = await simulate(backend, scene, 16);
    expect(rows.map(({ event, fateTime }) => [eventNamesOf(scene)[event - 1], fateTime])).toEqual(
      cases.map(([, , exit, time]) => [exit, expect.closeTo(time, 2)]),
    );
  });

  test("three bodies: a tadpole, a horseshoe and an inner orbit end where SciPy's inertial frame has them", async () => {
    const starts = [
      { a: 1, phi: 1.3 },
      { a: 1.03, phi: 3 },
      { a: 0.75, phi: 2 },
    ];
    const ends = [
      [0.389018, 0.909946, 0],
      [-0.126214, 0.945833, 0],
      [-0.757247, -0.061559, 0],
    ];
    const rows = await simulate(backend, withStarts('three-body', starts), 60);
    for (const [at, row] of rows.entries()) expect(distance(row.position, ends[at])).toBeLessThan(2e-3);
  });

  test.each([
    [
      'SciPy',
      -0.25,
      [
        [0.393616, -0.462329, -0.003648],
        [0.812834, -1.351706, 0.062999],
        [-0.197864, 3.116332, 0.19199],
      ],
    ],
    [
      "galpy's logarithmic halo",
      0,
      [
        [0.419643, -0.573145, 0.006118],
        [1.64195, -0.738509, -0.010628],
        [-0.867705, 2.562865, 0.149683],
      ],
    ],
  ])('the galaxy: stars end where %s has them, with a bar of %d', async (_, bar, ends) => {
    const starts = [
      { a: 0.8, phi: 0.5, h: 0.05, u: 0.1 },
      { a: 1.8, phi: 2, h: 0.1 },
      { a: 3, phi: 4, h: 0.2, u: -0.1 },
    ];
    const rows = await simulate(
      backend,
      withStarts('galaxy', starts, [`forces.custom.parameters.bar=${bar}`]),
      30,
    );
    for (const [at, row] of rows.entries()) expect(distance(row.position, ends[at])).toBeLessThan(2e-3);
  });

  test('the dipole: two charges bounce and drift as in SciPy, and one in the loss cone lands', async () => {
    const starts = [
      { shell: 0, pitch: 0.5 },
      { shell: 2, pitch: 0.9 },
      { shell: 1, pitch: 1.4 },
    ];
    const ends = [
      [2.393592, 0.35462, -0.431624],
      [4.095275, 0.898676, -0.259316],
      [1.008615, 0.037929, 1.10962],
    ];
    const rows = await simulate(
      backend,
      withStarts(
        'dipole',
        starts.map((start) => ({ ...start, phi: 0 })),
      ),
      30,
    );
    for (const [at, row] of rows.entries()) expect(distance(row.position, ends[at])).toBeLessThan(2e-3);
    expect(rows.map(({ fate }) => fate)).toEqual([FLYING, FLYING, LANDED]);
    expect(rows[2].fateTime).toBeCloseTo(6.5641, 2);
  });
});

test('the three exits of Hénon–Heiles each take a third of the starts', async () => {
  const scene = withCount(builtInScene('henon-heiles'), 10_000);
  const { events } = eventShares(overall(await runEnsemble(gpuBackend, scene)), scene);
  // Four standard deviations of a share are 0.019.
  for (const name of ['north', 'west', 'east'])
    expect(Math.abs(events[name].value - 1 / 3)).toBeLessThan(0.019);
});
