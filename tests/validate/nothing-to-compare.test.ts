import { describe, expect, test } from 'vitest';
import { cpuBackend } from '../../src/cpu/backend.ts';
import { angularMomentum } from '../../src/validate/checks/angular-momentum.ts';
import { bookkeeping } from '../../src/validate/checks/bookkeeping.ts';
import { ensembleStatistics } from '../../src/validate/checks/laboratory.ts';
import { longFates } from '../../src/validate/checks/long-fates.ts';
import { oneStep } from '../../src/validate/checks/one-step.ts';
import { describeFinding, describeVerdict } from '../../src/validate/report.ts';
import { suiteFor } from '../../src/validate/suite.ts';
import { validate } from '../../src/validate/validate.ts';
import { BACKENDS, point, sceneOf } from '../support/backends.ts';

const atTheStrip = (bodies) => sceneOf({ duration: 1, forces: { mobius: {} }, bodies, fates: {} });
const falling = atTheStrip(point([-20, 0, 1]));
const pinned = atTheStrip([{ ...point([-20, 0, 1])[0], pinned: [0] }]);
const runaway = atTheStrip(point([30, 0, 0], [1e30, 0, 0]));

const notApplicable = ({ findings }) =>
  findings.filter((finding) => describeFinding(finding).startsWith('n/a')).map(({ check }) => check);

describe.each(BACKENDS)('$kind', (backend) => {
  test.each([
    ['has landed', falling, []],
    ['is pinned', pinned, ['one step']],
    ['runs away at once', runaway, ['one step', 'angular momentum']],
  ])('a scene whose only particle %s passes, and says what was not compared', async (_, scene, expected) => {
    const report = await validate(backend, suiteFor('lone', scene));
    expect([report.passed, notApplicable(report)]).toEqual([true, expected]);
    expect(describeVerdict(report)).toContain(`in all ${7 - expected.length} checks`);
    expect(report.findings.find(({ check }) => check === bookkeeping.name).summary).toContain(
      'no colour or velocity was compared',
    );
  });
});

test.each([
  ['no particles', [], suiteFor('lone', falling)[0].checks],
  ['no free particles', [{ type: 'rope' }], [angularMomentum(16), ensembleStatistics, longFates(1, 16)]],
])('a scene with %s is no evidence', async (_, bodies, checks) => {
  const report = await validate(cpuBackend, [{ name: 'empty', scene: atTheStrip(bodies), checks }]);
  expect(report.findings).toEqual(
    checks.map(({ name }) => ({
      scene: 'empty',
      check: name,
      passed: true,
      summary: expect.stringMatching(/^nothing to compare: /),
    })),
  );
  expect(describeVerdict(report)).toContain('was not checked');
});

test('a backend that wrongly stops every particle fails the check of one step', async () => {
  const stuck = {
    create: async () => Object.create(await cpuBackend.create(pinned), { scene: { value: falling } }),
  };
  expect(await oneStep.run(stuck, falling)).toMatchObject({
    passed: false,
    summary: expect.stringContaining('the GPU gave nothing to compare'),
  });
});
